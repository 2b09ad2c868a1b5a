#ifndef PERFTRACK_RECORD_VALUES_HPP_
#define PERFTRACK_RECORD_VALUES_HPP_

#include <perftrack/detail/targets.h>

namespace perftrack::record {

// Starts a distribution afresh in a new epoch. Only its writer may.
void Empty(perftrack_values& values, uint32_t epoch);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_VALUES_HPP_
