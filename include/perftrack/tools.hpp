// The whole of perftrack::tools: all that the command line does, as a library.
#ifndef PERFTRACK_TOOLS_HPP_
#define PERFTRACK_TOOLS_HPP_

#include <perftrack/tools/load.hpp>
#include <perftrack/tools/report.hpp>

#endif  // PERFTRACK_TOOLS_HPP_
