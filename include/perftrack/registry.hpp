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

// TakeSnapshot and Reset as one step, so that its snapshots add up to exactly what was recorded.
PERFTRACK_CXX_API Snapshot TakeAndReset();

}  // namespace perftrack

#endif  // PERFTRACK_HAS_CXX_API
#endif  // PERFTRACK_REGISTRY_HPP_
