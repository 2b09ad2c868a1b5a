#ifndef PERFTRACK_QUERY_BROKEN_RUN_HPP_
#define PERFTRACK_QUERY_BROKEN_RUN_HPP_

#include <perftrack/snapshot.hpp>

namespace perftrack::query {

// A sentence for each sign that the later run's figures are low only because it went wrong.
std::vector<std::string> SignsOfBrokenRun(const Snapshot& before, const Snapshot& after);

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_BROKEN_RUN_HPP_
