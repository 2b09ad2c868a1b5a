// Reading what this process has recorded. All of it is safe while other threads record.
#ifndef PERFTRACK_REGISTRY_HPP_
#define PERFTRACK_REGISTRY_HPP_

#include <perftrack/cxx_api.hpp>
#if PERFTRACK_HAS_CXX_API

#include <perftrack/basics.hpp>
#include <perftrack/snapshot.hpp>

namespace perftrack {

// All that live and ended threads have recorded since the last Reset, with its costs.
PERFTRACK_CXX_API Snapshot TakeSnapshot();

}  // namespace perftrack

#endif  // PERFTRACK_HAS_CXX_API
#endif  // PERFTRACK_REGISTRY_HPP_
