// What the recording benchmarks share. A benchmark is named GROUP/WHO, and each group runs in a
// process of its own.
#ifndef TESTS_BENCHMARKS_HARNESS_HPP_
#define TESTS_BENCHMARKS_HARNESS_HPP_

#include <benchmark/benchmark.h>

#include <atomic>
#include <functional>
#include <perftrack/perftrack.hpp>
#include <string>
#include <vector>

#include "tests/benchmarks/stopwatch.hpp"

namespace perftrack::bench {

constexpr std::size_t kBatch = 4096;

// Does events number `first` to `first + kBatch - 1`. Only the batch that warms each thread up,
// before timing starts, has a `first` of 0.
using Batch = std::function<void(std::size_t first)>;
// How many events have been counted so far, by all threads.
using Tally = std::function<std::uint64_t()>;

// Times `batch`, and fails unless the tally grows by the number of events. A null tally is for
// work that counts nothing.
void Add(const std::string& name, const Batch& batch, const Tally& tally, int threads = 1);

// Which of its benchmark's threads this is, from 0.
int ThreadIndex();

// For a figure that is not a time per event. It runs once.
void AddFigure(const std::string& name, const std::function<double()>& measure);

// Fails the benchmark that is running.
void Require(bool totals_are_right);

inline Tally TotalOf(const char* category) {
  return [category] { return TakeSnapshot().Total(category); };
}

// Keeps the compiler from merging one event with the next.
[[gnu::always_inline]] inline void Barrier() { __asm__ volatile("" ::: "memory"); }

// A batch of calls to `event(number)`, unrolled so that the loop's own cost is small beside 0.4 ns.
template <class Event>
Batch Each(Event event) {
  return [event](std::size_t first) __attribute__((flatten)) {
    const Event local = event;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kBatch; ++i) {
      local(first + i);
      Barrier();
    }
  };
}

struct KeyShape {
  std::size_t count;
  std::size_t shortest = 4;
  std::size_t longest = 38;
  bool zipf = true;
  const char* prefix = "";
};

// Different random strings, and a long sequence of draws from them.
class Keys {
 public:
  explicit Keys(const KeyShape& shape);

  const std::vector<std::string>& all() const { return keys_; }
  // The draws of one batch.
  const std::string* const* From(std::size_t first) const { return &draws_[first % draws_.size()]; }

 private:
  std::vector<std::string> keys_;
  std::vector<const std::string*> draws_;
};

// Makes its keys when first called, so that only their own group's process holds them.
using LazyKeys = std::function<const Keys&()>;
LazyKeys Lazily(const KeyShape& shape);

// Does one batch of `event(key)`.
template <class Event>
void DoKeys(const Keys& keys, std::size_t first, Event event) {
  const std::string* const* draws = keys.From(first);
  for (std::size_t i = 0; i < kBatch; ++i) {
    event(*draws[i]);
    Barrier();
  }
}

template <class Event>
Batch EachKey(const LazyKeys& keys, Event event) {
  return [keys, event](std::size_t first) { DoKeys(keys(), first, event); };
}

// Registers benchmarks while the program starts.
struct Registration {
  explicit Registration(void (*add)()) { add(); }
};

}  // namespace perftrack::bench

#endif  // TESTS_BENCHMARKS_HARNESS_HPP_
