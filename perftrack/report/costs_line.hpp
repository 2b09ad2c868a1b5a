#ifndef PERFTRACK_REPORT_COSTS_LINE_HPP_
#define PERFTRACK_REPORT_COSTS_LINE_HPP_

#include <perftrack/snapshot.hpp>
#include <string>

namespace perftrack::report {

// One escaped line, starting "Costs:" and with no newline, that says where the costs came from.
PERFTRACK_API std::string CostsLine(const Snapshot& snapshot);

}  // namespace perftrack::report

#endif  // PERFTRACK_REPORT_COSTS_LINE_HPP_
