// Where the times in a report came from. The lines are escaped, and have no newline.
#ifndef PERFTRACK_REPORT_PROVENANCE_HPP_
#define PERFTRACK_REPORT_PROVENANCE_HPP_

#include <optional>
#include <perftrack/snapshot.hpp>
#include <string>

#include "perftrack/model/totals.hpp"

namespace perftrack::report {

// Whether the scopes of this kind stand for events of the category, and so can give it a cost.
// Profiled functions do not, since they cover the whole program; nor do timers that have no total.
bool ScopesStandForEvents(const Snapshot& snapshot, std::string_view category, Kind kind);

// The totals of those scopes, or none if they have no time or the user has given a price.
std::optional<model::Totals> MeasuredCost(const Snapshot& snapshot, std::string_view category,
                                          Kind kind);

// Starts with "Costs:", and gives the source of each category's cost.
PERFTRACK_API std::string CostsLine(const Snapshot& snapshot);

// What one timer costs. Empty if that is 0, or there is no timer.
PERFTRACK_API std::string TimerCostLine(const Snapshot& snapshot);

}  // namespace perftrack::report

#endif  // PERFTRACK_REPORT_PROVENANCE_HPP_
