// Timing by the system's clock, which owes nothing to perftrack.
#ifndef TESTS_BENCHMARKS_STOPWATCH_HPP_
#define TESTS_BENCHMARKS_STOPWATCH_HPP_

#include <algorithm>
#include <chrono>

namespace perftrack::bench {

template <class Work>
double Nanoseconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

template <class Work>
double Fastest(int runs, Work work) {
  double best = Nanoseconds(work);
  while (--runs > 0) best = std::min(best, Nanoseconds(work));
  return best;
}

}  // namespace perftrack::bench

#endif  // TESTS_BENCHMARKS_STOPWATCH_HPP_
