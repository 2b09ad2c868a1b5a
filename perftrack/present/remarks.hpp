// What a report says beside its figures. All of it is escaped.
#ifndef PERFTRACK_PRESENT_REMARKS_HPP_
#define PERFTRACK_PRESENT_REMARKS_HPP_

#include "perftrack/query/comparison.hpp"

namespace perftrack::present {

struct Remarks {
  std::vector<std::string> notices;
  std::vector<std::string> footnotes;  // Where the times came from, and how to read them.
};

Remarks RemarksOn(const Snapshot& snapshot);

// Those that hold for one side only say which.
Remarks RemarksOn(const query::Comparison& comparison);

// A sentence for each scope with open calls, for a format that cannot mark its row.
std::vector<std::string> OpenScopes(const Snapshot& snapshot);

// The notices of both sides, unescaped, for a format with escapes of its own.
std::vector<std::string> RawNotices(const query::Comparison& comparison);

}  // namespace perftrack::present

#endif  // PERFTRACK_PRESENT_REMARKS_HPP_
