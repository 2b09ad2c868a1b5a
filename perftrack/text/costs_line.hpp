#ifndef PERFTRACK_TEXT_COSTS_LINE_HPP_
#define PERFTRACK_TEXT_COSTS_LINE_HPP_

#include <perftrack/snapshot.hpp>
#include <string>

namespace perftrack::text {

// One escaped line, starting "Costs:" and with no newline, that says where the costs came from.
std::string CostsLine(const Snapshot& snapshot);

}  // namespace perftrack::text

#endif  // PERFTRACK_TEXT_COSTS_LINE_HPP_
