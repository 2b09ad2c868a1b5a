// split_work WORK: prints the nanoseconds for one event of that work, ten frames deep in a timer.
// PERFTRACK_BY is read when a program starts, so each split needs a process of its own.
#include <execinfo.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <perftrack/perftrack.hpp>
#include <string>
#include <vector>

namespace {

std::uint64_t events = 0;

// The middle one of 100 batches, each of about 5 ms.
template <class Event>
double Time(std::size_t batch, Event event) {
  std::vector<double> times;
  for (int round = 0; round < 100; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < batch; ++i) {
      event(i);
      __asm__ volatile("" ::: "memory");
    }
    times.push_back(
        std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
    events += batch;
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2] / static_cast<double>(batch);
}

[[gnu::noinline]] double Work(std::string_view work) {
  PERFTRACK_TIME_SCOPE("scope", "around");
  std::vector<std::string> keys;
  keys.reserve(64);
  for (std::size_t i = 0; i < 64; ++i)
    keys.push_back(std::string(2 + i % 35, 'k') + std::to_string(i));
  const auto constant = [](std::size_t) { PERFTRACK_NOTE_EVENT("bench", "key"); };
  if (work == "constant") return Time(500'000, constant);
  if (work == "few") return Time(2000, constant);
  if (work == "string")
    return Time(500'000, [&](std::size_t i) { PERFTRACK_NOTE_EVENT("bench", keys[i * 37 % 64]); });
  void* frames[128];
  const double ns = Time(2000, [&](std::size_t) { backtrace(frames, 128); });
  events = 0;
  return ns;
}

template <int kDepth>
[[gnu::noinline]] double Below(std::string_view work) {
  double ns = 0;
  if constexpr (kDepth == 1) {
    ns = Work(work);
  } else {
    ns = Below<kDepth - 1>(work);
  }
  __asm__ volatile("" ::: "memory");  // No tail call.
  return ns;
}

}  // namespace

int main(int, char** argv) {
  std::printf("%f\n", Below<8>(argv[1]));
  return perftrack::TakeSnapshot().Total("bench") == events ? 0 : 1;
}
