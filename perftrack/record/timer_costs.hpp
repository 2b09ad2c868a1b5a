// Measuring what a timer costs on this machine.
#ifndef PERFTRACK_RECORD_TIMER_COSTS_HPP_
#define PERFTRACK_RECORD_TIMER_COSTS_HPP_

#include "perftrack/record/shard.hpp"

namespace perftrack::record {

// Sets the costs in the calling thread's shard. The first thread to ask measures them for all.
void LearnTimerCosts(Shard& shard);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_TIMER_COSTS_HPP_
