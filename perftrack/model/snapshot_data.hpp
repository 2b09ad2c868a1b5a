// What a snapshot holds, and the rules for ordering and adding up its parts.
#ifndef PERFTRACK_MODEL_SNAPSHOT_DATA_HPP_
#define PERFTRACK_MODEL_SNAPSHOT_DATA_HPP_

#include <algorithm>
#include <perftrack/costs.hpp>
#include <tuple>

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
};

}  // namespace perftrack::detail

namespace perftrack::model {

// The most that an event may cost.
constexpr double kDearestSeconds = 3600;

inline std::string_view View(CategoryName category) { return {category.data(), category.size()}; }

// Records sort by this, and add up where it is equal.
inline auto Identity(const Record& record) {
  return std::tie(record.category, record.kind, record.key, record.module);
}

// The record with the identity of `like`, or null.
inline const Record* FindRecord(std::span<const Record> sorted, const Record& like) {
  const auto found = std::partition_point(sorted.begin(), sorted.end(), [&](const Record& record) {
    return Identity(record) < Identity(like);
  });
  return found != sorted.end() && Identity(*found) == Identity(like) ? &*found : nullptr;
}

// Adds the figures of a record of the same kind. It leaves measures that others share unchanged.
void AddTo(Record& sum, const Record& addend);

// Adds the other's lists and restores their order.
void AddTo(Origin& sum, const Origin& addend);

// SumModules, for a caller that ignores module names. It copies only if some key has several.
PERFTRACK_CXX_API Snapshot OneRecordPerKey(const Snapshot& snapshot);

// WithCosts, without the copy.
void ApplyCosts(detail::SnapshotData& data, const CostModel& costs);

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_SNAPSHOT_DATA_HPP_
