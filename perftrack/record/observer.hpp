// The thread that gives sampled scopes their time. At random moments it looks at every thread's
// mark, and adds the time since its last look to that path, in a shard of its own.
#ifndef PERFTRACK_RECORD_OBSERVER_HPP_
#define PERFTRACK_RECORD_OBSERVER_HPP_

#include <perftrack/detail/attributes.h>

#include <cstdint>

namespace perftrack::record::observer {

// Starts the thread if the program has sampled sites, and tracking is on. It may call malloc.
void StartIfWanted();

// A scope has begun where the observer may be resting. Safe in a signal handler.
void Wake();

// Looks now if the observer is long overdue, so that a snapshot does not lack that time. To look at
// every snapshot would favour the places where they are taken. Call it with signals blocked.
void CatchUp();

// In a forked child, where the thread is gone.
void Restart();

}  // namespace perftrack::record::observer

// For tests: one look that stands for `elapsed_ns`. After the first, only such looks are taken.
PERFTRACK_EXTERN_ void perftrack_private_observe(std::uint64_t elapsed_ns,
                                                 std::uint64_t late_ns) noexcept;

#endif  // PERFTRACK_RECORD_OBSERVER_HPP_
