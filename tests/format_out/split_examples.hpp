// Snapshots with splits, for the tables and the page.
#ifndef TESTS_FORMAT_OUT_SPLIT_EXAMPLES_HPP_
#define TESTS_FORMAT_OUT_SPLIT_EXAMPLES_HPP_

#include <perftrack/snapshot.hpp>

namespace perftrack::test {

// A cache with 1000 lookups in the intervals 0-1 s, 1-2 s and 2-4 s.
//
//   Serve, on the threads "worker #1" and "worker #2"   800 lookups, of which 20 miss
//   Scan, on the thread "scanner #1", in 1-2 s only     200 lookups, of which 180 miss
//
// Each miss is also a value of Disk/bytes and a call of the timer Store/load.
Snapshot Cache();

// Timers in which "fib" has 3 outermost calls among 13069851, and "setup" one call that takes 18%
// of the time.
Snapshot Recursive();

// With each run of spaces and bars as one space, and none at the start of a line.
std::string Words(const std::string& table);

}  // namespace perftrack::test

#endif  // TESTS_FORMAT_OUT_SPLIT_EXAMPLES_HPP_
