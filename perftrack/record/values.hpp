#ifndef PERFTRACK_RECORD_VALUES_HPP_
#define PERFTRACK_RECORD_VALUES_HPP_

#include <perftrack/detail/targets.h>

#include "perftrack/store/view.hpp"

namespace perftrack::record {

// Sends the next value of every distribution to the slow path, which notices a new epoch.
void ClearSpans(const store::View& view);

// Starts a distribution afresh in a new epoch. Only its writer may.
void Empty(perftrack_values& values, uint32_t epoch);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_VALUES_HPP_
