// What a report says beside its figures. All of it is escaped.
#ifndef PERFTRACK_PRESENT_REMARKS_HPP_
#define PERFTRACK_PRESENT_REMARKS_HPP_

#include "perftrack/query/comparison.hpp"

namespace perftrack::present {

struct Remarks {
  std::vector<std::string> notices;
  std::vector<std::string> costs;  // Where they came from.
};

Remarks RemarksOn(const Snapshot& snapshot);

// Those that hold for one side only say which.
Remarks RemarksOn(const query::Comparison& comparison);

// The same notices, for a format with escapes of its own.
std::vector<std::string> RawNotices(const query::Comparison& comparison);

}  // namespace perftrack::present

#endif  // PERFTRACK_PRESENT_REMARKS_HPP_
