#include <fmt/format.h>

#include <map>
#include <perftrack/tools/query.hpp>

#include "perftrack/model/key_text.hpp"
#include "perftrack/model/rename_parts.hpp"
#include "perftrack/model/totals.hpp"
#include "perftrack/query/regex.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack {
namespace {

constexpr std::size_t kNoParent = CallNode::kNoParent;

std::string ScopeName(const Record& scope) { return model::ScopePart(scope.category, scope.key); }

bool IsSameScope(const CallNode& a, const CallNode& b) {
  return a.key == b.key && a.category == b.category;
}

// The time that the new keys' totals would have twice: that of each scope inside another with the
// same new key. `before` and `after` are one tree, with the old keys and the new.
Snapshot NestedTime(std::span<const CallNode> before, std::span<const CallNode> after) {
  std::vector<Int128> totals(before.size());
  for (std::size_t i = before.size(); i-- > 0;) {
    model::AddTo(totals[i], before[i].self_ns);
    if (before[i].parent != kNoParent) model::AddTo(totals[before[i].parent], totals[i]);
  }
  SnapshotBuilder nested;
  for (std::size_t i = 0; i < before.size(); ++i) {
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

// A split by caller does not say which of a key's parts are the nested calls. Most likely are those
// in the group's own scope, then those in any scope, and then those with the deepest stacks.
std::vector<Record*> NestedFirst(std::span<Record> records, const Record& twice) {
  std::vector<Record*> parts;
  for (Record& scope : model::RecordsOfNode(records, twice)) {
    if (model::IsInTreePart(scope, twice)) parts.push_back(&scope);
  }
  const std::string own = ScopeName(twice);
  const auto rank = [&](const Record* part) {
    const std::string_view around = PartOf(*part, Split::kScope);
    const std::string_view stack = PartOf(*part, Split::kStack);
    return std::tuple(around == own, around != model::kNoScope,
                      std::count(stack.begin(), stack.end(), '\n'));
  };
  std::stable_sort(parts.begin(), parts.end(), [&](auto* a, auto* b) { return rank(a) > rank(b); });
  return parts;
}

// A whole key's total is never less than its self time. That of a nested part may be 0.
void TakeOutOfTotals(std::span<Record> records, const Snapshot& nested) {
  for (const Record& twice : nested) {
    Int128 excess = twice.measures->self_ns;
    for (Record* part : NestedFirst(records, twice)) {
      Record& scope = *part;
      const bool is_split =
          !PartOf(scope, Split::kScope).empty() || !PartOf(scope, Split::kStack).empty();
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
}

// A node with its parent's key joins that node, as direct recursion does.
std::vector<CallNode> JoinRepeats(std::span<const CallNode> tree) {
  std::vector<CallNode> joined;
  std::vector<std::size_t> indexes;
  for (CallNode node : tree) {
    if (node.parent != kNoParent) node.parent = indexes[node.parent];
    if (node.parent != kNoParent && IsSameScope(joined[node.parent], node) &&
        joined[node.parent].module == node.module) {
      model::AddTo(joined[node.parent].calls, node.calls);
      model::AddTo(joined[node.parent].self_ns, node.self_ns);
      indexes.push_back(node.parent);
    } else {
      indexes.push_back(joined.size());
      joined.push_back(node);
    }
  }
  return joined;
}

}  // namespace

Snapshot Group(const Snapshot& snapshot, const std::string& pattern) {
  const query::Regex regex(pattern);
  if (!regex.has_group()) {
    throw Error(fmt::format("{} has no group; put ( and ) around the part of the key to keep",
                            text::Excerpt(pattern)));
  }
  std::string_view last_key = model::kOtherKey;
  std::string_view last_group = last_key;
  const auto group_of = [&](std::string_view key) {
    if (key == model::kOtherKey) return key;
    if (key != last_key) last_group = regex.FirstGroup(key).value_or(key);
    last_key = key;
    return last_group;
  };

  SnapshotBuilder builder;
  Origin origin = snapshot.origin();
  bool may_overlap = false;
  std::map<std::string, std::string, std::less<>> scopes;  // Their new names as parts.
  for (Record record :
       snapshot.records().first(snapshot.splits().Has(Split::kScope) ? snapshot.size() : 0)) {
    if (!model::IsScope(record.kind)) continue;
    std::string& name = scopes[ScopeName(record)];
    record.key = group_of(record.key);
    name = ScopeName(record);
  }
  for (Record record : snapshot) {
    record.key = group_of(record.key);
    may_overlap |=
        record.measures && record.measures->unknown_nesting != 0 && record.key != last_key;
    builder.Add(record);
  }
  if (may_overlap) {
    origin.notices.emplace_back(
        "The input does not say how its timers nest, so the total of a group may have some time "
        "twice.");
  }
  std::vector<CallNode> tree(snapshot.call_tree().begin(), snapshot.call_tree().end());
  for (CallNode& node : tree) node.key = group_of(node.key);
  builder.Add(JoinRepeats(tree));
  builder.Add(origin);

  Snapshot grouped = model::WithDivisor(builder.Build(), snapshot.data()->divisor);
  if (!scopes.empty()) {
    grouped = model::RenameParts(grouped, [&](Split split, std::string_view part) {
      const auto renamed = split == Split::kScope ? scopes.find(part) : scopes.end();
      return renamed != scopes.end() ? renamed->second : std::string(part);
    });
  }
  return model::Edited(grouped, [&](detail::SnapshotData& data) {
    TakeOutOfTotals(data.records, NestedTime(snapshot.call_tree(), tree));
  });
}

}  // namespace perftrack
