#ifndef PERFTRACK_RECORD_CALIBRATION_HPP_
#define PERFTRACK_RECORD_CALIBRATION_HPP_

#include "perftrack/model/snapshot_data.hpp"

namespace perftrack::record {

// This machine's costs, for those of the measurable categories that `wanted` holds for.
CostModel MeasureCosts(const std::function<bool(std::string_view category)>& wanted);

// Gives those to the events of a snapshot, fresh from this process, that have no better cost.
void AddTypicalCosts(detail::SnapshotData& data);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_CALIBRATION_HPP_
