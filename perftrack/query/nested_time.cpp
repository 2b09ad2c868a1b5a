#include "perftrack/query/nested_time.hpp"

#include <map>

#include "perftrack/model/key_text.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/model/totals.hpp"

namespace perftrack::query {
namespace {

constexpr std::size_t kNoParent = CallNode::kNoParent;

// Each record has that time as its self time.
Snapshot NestedTime(std::span<const CallNode> before, std::span<const CallNode> after) {
  std::vector<Int128> totals(before.size());
  for (std::size_t i = before.size(); i-- > 0;) {
    model::AddTo(totals[i], before[i].self_ns);
    if (before[i].parent != kNoParent) model::AddTo(totals[before[i].parent], totals[i]);
  }
  SnapshotBuilder nested;
  for (std::size_t i = 0; i < before.size(); ++i) {
    // Such a node stands for calls that a filter or a limit left out, and no record has its time.
    if (before[i].key == model::kOtherKey) continue;
    bool in_group = false;
    bool was_recursive = false;
    for (std::size_t up = before[i].parent; up != kNoParent; up = before[up].parent) {
      in_group |= IsSameScope(after[up], after[i]);
      was_recursive |= IsSameScope(before[up], before[i]);
    }
    if (!in_group || was_recursive) continue;
    Record record = model::RecordFor(after[i]);
    record.measures = std::make_shared<Measures>(Measures{.self_ns = totals[i]});
    nested.Add(record);
  }
  return nested.Build();
}

using NewNames = std::map<std::string, std::string, std::less<>>;  // Of scopes, as parts.

// A split by caller does not say which of a key's parts are the nested calls. Most likely are those
// in the group's own scope, then those in any scope, and then those with the deepest stacks.
std::vector<Record*> NestedFirst(std::span<Record> records, const Record& twice,
                                 const NewNames& new_names) {
  std::vector<Record*> parts;
  for (Record& scope : model::RecordsOfNode(records, twice)) {
    if (model::IsInTreePart(scope, twice)) parts.push_back(&scope);
  }
  const std::string own = ScopeName(twice);
  const auto rank = [&](const Record* part) {
    const std::string_view around = PartOf(*part, Split::kScope);
    const std::string_view stack = PartOf(*part, Split::kStack);
    const auto renamed = new_names.find(around);
    return std::tuple(around == own || (renamed != new_names.end() && renamed->second == own),
                      around != model::kNoScope, std::count(stack.begin(), stack.end(), '\n'));
  };
  std::stable_sort(parts.begin(), parts.end(), [&](auto* a, auto* b) { return rank(a) > rank(b); });
  return parts;
}

bool IsInSeveralModules(const Snapshot& snapshot, const Record& scope) {
  const std::span<const Record> keys = snapshot.records(scope.category, scope.kind);
  const auto [first, last] = std::equal_range(keys.begin(), keys.end(), scope,
                                              [](auto& a, auto& b) { return a.key < b.key; });
  return first != last && first->module != std::prev(last)->module;
}

// A whole key's total is never less than its self time. That of a nested part may be 0.
void TakeOutOfTotals(std::span<Record> records, const Record& twice, bool in_several_modules,
                     const NewNames& new_names) {
  Int128 excess = twice.measures->self_ns;
  for (Record* part : NestedFirst(records, twice, new_names)) {
    Record& scope = *part;
    const bool is_split = in_several_modules || !PartOf(scope, Split::kScope).empty() ||
                          !PartOf(scope, Split::kStack).empty();
    const Int128 total = model::TotalNanoseconds(scope);
    Measures measures = *scope.measures;
    const Int128 taken =
        std::max<Int128>(std::min(excess, total - (is_split ? 0 : measures.self_ns)), 0);
    if (taken == 0) continue;
    excess -= taken;
    (scope.kind == Kind::kTimer ? measures.open_ns : measures.estimate_ns) -= taken;
    measures.cycles -=
        static_cast<Int128>(static_cast<long double>(measures.cycles) *
                            static_cast<long double>(taken) / static_cast<long double>(total));
    scope.measures = std::make_shared<Measures>(std::move(measures));
  }
}

}  // namespace

Snapshot WithoutNestedTime(const Snapshot& renamed, std::span<const CallNode> before,
                           std::span<const CallNode> after) {
  const Snapshot nested = NestedTime(before, after);
  if (nested.empty()) return renamed;
  NewNames new_names;
  for (std::size_t i = 0; i < before.size(); ++i) {
    new_names.try_emplace(ScopeName(model::RecordFor(before[i])),
                          ScopeName(model::RecordFor(after[i])));
  }
  return model::Edited(renamed, [&](detail::SnapshotData& data) {
    for (const Record& twice : nested) {
      TakeOutOfTotals(data.records, twice, IsInSeveralModules(renamed, twice), new_names);
    }
  });
}

}  // namespace perftrack::query
