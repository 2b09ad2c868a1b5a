#include <fmt/format.h>

#include <map>
#include <perftrack/tools/query.hpp>

#include "perftrack/model/key_text.hpp"
#include "perftrack/model/rename_parts.hpp"
#include "perftrack/model/totals.hpp"
#include "perftrack/query/nested_time.hpp"
#include "perftrack/query/regex.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack {
namespace {

using query::IsSameScope;
using query::ScopeName;

constexpr std::size_t kNoParent = CallNode::kNoParent;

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
  return query::WithoutNestedTime(grouped, snapshot.call_tree(), tree);
}

}  // namespace perftrack
