#include "perftrack/query/trim.hpp"

#include <fmt/format.h>

#include <set>
#include <tuple>

#include "perftrack/model/key_text.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/query/nested_time.hpp"
#include "perftrack/query/section.hpp"

namespace perftrack::query {

Snapshot Trim(const Snapshot& snapshot, std::size_t top, Rest rest, std::optional<Order> order) {
  if (top == 0) return snapshot;
  using model::kOtherKey;
  const auto is_dropped = [&](Kind kind) {
    return rest == Rest::kDropTimers && kind == Kind::kTimer;
  };

  const Snapshot summed =
      snapshot.By({}).Select([](const Record& record) { return record.key != kOtherKey; });
  std::set<std::tuple<Kind, std::string_view, std::string_view>> kept;
  std::size_t added_up = 0;
  std::size_t dropped = 0;
  for (const Section& section : Sections(summed)) {
    const auto records = TopRecords(section, top, order);
    for (const Record* record : records) kept.emplace(record->kind, record->key, record->category);
    (is_dropped(section.kind) ? dropped : added_up) += section.records.size() - records.size();
  }
  if (added_up + dropped == 0) return snapshot;

  SnapshotBuilder builder;
  for (Record record : snapshot) {
    if (record.key != kOtherKey && !kept.contains({record.kind, record.key, record.category})) {
      if (is_dropped(record.kind)) continue;
      record.key = kOtherKey;
      record.lower_bound = false;
    }
    builder.Add(record);
  }
  std::vector<CallNode> tree(snapshot.call_tree().begin(), snapshot.call_tree().end());
  for (CallNode& node : tree) {
    if (!kept.contains({node.kind, node.key, node.category})) node.key = kOtherKey;
  }
  builder.Add(tree);
  // A timer that was dropped has no time in the record of "(other)".
  for (std::size_t i = 0; i < tree.size(); ++i) {
    if (is_dropped(tree[i].kind)) tree[i].key = snapshot.call_tree()[i].key;
  }

  Origin origin = snapshot.origin();
  std::string& notice =
      origin.notices.emplace_back(fmt::format("Only the top {} of each category are named.", top));
  if (added_up != 0) notice += fmt::format(" Keys added up under {}: {}.", kOtherKey, added_up);
  if (dropped != 0) notice += fmt::format(" Timers left out: {}.", dropped);
  builder.Add(origin);
  const Snapshot trimmed = WithoutNestedTime(builder.Build(), snapshot.call_tree(), tree);
  return model::WithDivisor(trimmed, snapshot.data()->divisor);
}

}  // namespace perftrack::query
