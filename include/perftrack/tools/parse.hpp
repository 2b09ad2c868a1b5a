// Reading a snapshot that is in memory, such as one that came over a network.
#ifndef PERFTRACK_TOOLS_PARSE_HPP_
#define PERFTRACK_TOOLS_PARSE_HPP_

#include <perftrack/snapshot.hpp>
#include <string>

namespace perftrack {

// The inverse of Save to a stream. Throws Error with the place and the cause.
PERFTRACK_CXX_API Snapshot ParseSnapshot(std::string json);

}  // namespace perftrack

#endif  // PERFTRACK_TOOLS_PARSE_HPP_
