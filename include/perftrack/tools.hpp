// The whole of perftrack::tools: all that the command line does, as a library.
#ifndef PERFTRACK_TOOLS_HPP_
#define PERFTRACK_TOOLS_HPP_

#include <perftrack/cxx_api.hpp>
#if PERFTRACK_HAS_CXX_API

#include <perftrack/tools/filter.hpp>
#include <perftrack/tools/gate.hpp>
#include <perftrack/tools/load.hpp>
#include <perftrack/tools/parse.hpp>
#include <perftrack/tools/query.hpp>
#include <perftrack/tools/report.hpp>
#include <perftrack/tools/run.hpp>
#include <perftrack/tools/top.hpp>

#endif  // PERFTRACK_HAS_CXX_API
#endif  // PERFTRACK_TOOLS_HPP_
