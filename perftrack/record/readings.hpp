// Reading what this process has recorded. All of it is safe while other threads record.
#ifndef PERFTRACK_RECORD_READINGS_HPP_
#define PERFTRACK_RECORD_READINGS_HPP_

#include <memory>
#include <optional>
#include <string_view>

#include "perftrack/model/snapshot_data.hpp"

namespace perftrack::record {

// All that was recorded since the last Reset, with its costs.
std::shared_ptr<detail::SnapshotData> TakeSnapshot();

// The same, and a Reset to the very figures that it has.
std::shared_ptr<detail::SnapshotData> TakeAndReset();

void Reset();

// Prices a category in later snapshots.
void SetCost(std::string_view category, std::uint64_t femtoseconds);

// In a forked child.
void ForgetReadings();

// What was counted since construction, whatever was reset meanwhile.
class Growth {
 public:
  Growth();

  // With no key, the category's total.
  std::uint64_t Count(std::string_view category, std::optional<std::string_view> key) const;

 private:
  struct Start;
  std::shared_ptr<const Start> start_;
};

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_READINGS_HPP_
