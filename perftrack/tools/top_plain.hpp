#ifndef PERFTRACK_TOOLS_TOP_PLAIN_HPP_
#define PERFTRACK_TOOLS_TOP_PLAIN_HPP_

#include <perftrack/tools/top.hpp>

namespace perftrack::tools {

// Top, without a terminal. It ends at a signal, or when the reader of stdout has left.
int PrintIntervals(const std::filesystem::path& directory, const TopOptions& options);

}  // namespace perftrack::tools

#endif  // PERFTRACK_TOOLS_TOP_PLAIN_HPP_
