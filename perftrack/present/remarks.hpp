// What a report says beside its figures. All of it is escaped.
#ifndef PERFTRACK_PRESENT_REMARKS_HPP_
#define PERFTRACK_PRESENT_REMARKS_HPP_

#include "perftrack/query/comparison.hpp"

namespace perftrack::format {

struct Remarks {
  std::vector<std::string> notices;
  std::vector<std::string> costs;  // Where they came from.
};

Remarks RemarksOn(const Snapshot& snapshot);

// Those that hold for one side only say which.
Remarks RemarksOn(const Comparison& comparison);

// The same notices, for a format with escapes of its own.
std::vector<std::string> RawNotices(const Comparison& comparison);

}  // namespace perftrack::format

#endif  // PERFTRACK_PRESENT_REMARKS_HPP_
