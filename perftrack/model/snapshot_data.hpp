// What a snapshot holds, and the rules for ordering and adding up its parts.
#ifndef PERFTRACK_MODEL_SNAPSHOT_DATA_HPP_
#define PERFTRACK_MODEL_SNAPSHOT_DATA_HPP_

#include <algorithm>
#include <optional>
#include <perftrack/costs.hpp>
#include <tuple>

#include "perftrack/model/parts.hpp"

namespace perftrack::model {

// What Per divides by. The records of `counts` have parts, but no category and no key.
struct Divisor {
  std::string name;
  Snapshot counts;
};

}  // namespace perftrack::model

namespace perftrack::detail {

struct SnapshotData {
  std::shared_ptr<const void> text;  // Keeps alive what the records and nodes view.
  std::vector<Record> records;
  std::vector<CallNode> call_tree;
  Origin origin;
  // Fresh from a store only: the events that came through perftrack::Categories, which alone may
  // be given a typical cost.
  std::vector<Record> built_in_events{};
  // Likewise. It is the most processor time that the store's threads can have had, or 0 if unknown.
  std::uint64_t most_cpu_ns = 0;
  std::optional<model::Divisor> divisor{};
};

}  // namespace perftrack::detail

namespace perftrack::model {

// The most that an event may cost.
constexpr double kDearestSeconds = 3600;

inline std::string_view View(CategoryName category) { return {category.data(), category.size()}; }

// Records sort by this, and add up where it is equal.
inline auto Identity(const Record& record) {
  return std::tuple(record.category, record.kind, record.key, record.module,
                    ContextText{record.context});
}

// The record with the identity of `like`, or null.
inline const Record* FindRecord(std::span<const Record> sorted, const Record& like) {
  const auto found = std::partition_point(sorted.begin(), sorted.end(), [&](const Record& record) {
    return Identity(record) < Identity(like);
  });
  return found != sorted.end() && Identity(*found) == Identity(like) ? &*found : nullptr;
}

// A record with the name and the calls of a node.
inline Record RecordFor(const CallNode& node) {
  return {node.category, node.key, node.calls, node.kind, node.module, {}, 0, false, node.context};
}

// The records with the key, module, process and thread of `node`, which is a result of RecordFor.
// There may be several, since nodes are not split by scope or stack.
template <class AnyRecord>
std::span<AnyRecord> RecordsOfNode(std::span<AnyRecord> sorted, const Record& node) {
  const auto before = [](const Record& a, const Record& b) {
    const auto name = [](const Record& r) {
      return std::tuple(r.category, r.kind, r.key, r.module, PartOf(r, Split::kProcess),
                        PartOf(r, Split::kThread));
    };
    return name(a) < name(b);
  };
  const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), node, before);
  return {first, last};
}

// Whether a result of RecordsOfNode is also in the node's interval.
inline bool IsInTreePart(const Record& record, const Record& node) {
  return PartOf(record, Split::kInterval) == PartOf(node, Split::kInterval);
}

// A copy whose data `edit` has changed. It must keep the records in their order.
template <class Edit>
Snapshot Edited(const Snapshot& snapshot, Edit edit) {
  auto data = std::make_shared<detail::SnapshotData>(*snapshot.data());
  edit(*data);
  return Snapshot(std::move(data));
}

inline Snapshot WithDivisor(const Snapshot& snapshot, std::optional<Divisor> divisor) {
  if (!divisor) return snapshot;
  return Edited(snapshot, [&](detail::SnapshotData& data) { data.divisor = std::move(divisor); });
}

// Adds the figures of a record of the same kind. It leaves measures that others share unchanged.
PERFTRACK_CXX_API void AddTo(Record& sum, const Record& addend);

// Adds the other's lists and restores their order.
PERFTRACK_CXX_API void AddTo(Origin& sum, const Origin& addend);

// By({}), for a caller that ignores parts. It copies only if some key has several.
PERFTRACK_CXX_API Snapshot OneRecordPerKey(const Snapshot& snapshot);

// WithCosts, without the copy.
void ApplyCosts(detail::SnapshotData& data, const CostModel& costs);

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_SNAPSHOT_DATA_HPP_
