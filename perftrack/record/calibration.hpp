#ifndef PERFTRACK_RECORD_CALIBRATION_HPP_
#define PERFTRACK_RECORD_CALIBRATION_HPP_

#include <perftrack/costs.hpp>

namespace perftrack::record {

// This machine's costs, for those of the measurable categories that `wanted` holds for.
CostModel MeasureCosts(const std::function<bool(std::string_view category)>& wanted);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_CALIBRATION_HPP_
