// Work whose true time is known, to hold sampled scopes and timers against.
#ifndef TESTS_BENCHMARKS_ACCURACY_WORKLOADS_HPP_
#define TESTS_BENCHMARKS_ACCURACY_WORKLOADS_HPP_

#include <cstdint>
#include <perftrack/record.hpp>
#include <random>
#include <span>
#include <string_view>
#include <vector>

namespace perftrack::bench {

// What a scope really did, by the system's clock and not by perftrack.
struct Truth {
  double ns = 0;
  std::uint64_t calls = 0;
};

// One thread's state. Work records in the category "accuracy", under the keys "first" and "second".
struct Worker {
  std::minstd_rand random;
  double progress = 0;  // The share of the run's time that has passed.
  Truth first{};
  Truth second{};
};

enum class Figure {
  kFirst,      // The total time of the key "first".
  kSecond,     // The same for "second".
  kFirstSelf,  // The time of "first" outside "second".
};

struct Line {
  std::string_view label;
  Figure figure = Figure::kFirst;
};

struct Workload {
  std::string_view name;
  void (*round)(Worker& worker);  // It is called again until the time is up.
  std::vector<Line> lines;
  double seconds = 1;  // With 0, there is one round.
  Kind kind = Kind::kSampled;
  void (*prepare)() = nullptr;
};

std::span<const Workload> Workloads();

}  // namespace perftrack::bench

#endif  // TESTS_BENCHMARKS_ACCURACY_WORKLOADS_HPP_
