// Calls come in stretches of about a millisecond, with a clock reading at each end. So the truth is
// from the very calls that were sampled, and holds whatever delayed them. Work with no scope comes
// between the stretches, so that charging all the time to the scope would be wrong.
#include "tests/benchmarks/accuracy/workloads.hpp"

#include <perftrack/note.hpp>
#include <thread>

#include "tests/benchmarks/stopwatch.hpp"

namespace perftrack::bench {
namespace {

// Each multiplication waits for the last, and takes about a nanosecond.
[[gnu::always_inline]] inline void Multiply(std::uint64_t& state, std::uint64_t times) {
  for (std::uint64_t i = 0; i < times; ++i) {
    state *= state;
    __asm__ volatile("" : "+r"(state));
  }
}

// From half to one and a half times `typical`, so that the work has no period.
std::uint64_t About(Worker& worker, std::uint64_t typical) {
  return typical / 2 + worker.random() % (typical + 1);
}

void Spin(Worker& worker, std::uint64_t typical) {
  std::uint64_t state = 3;
  Multiply(state, About(worker, typical));
}

void WorkOutside(Worker& worker) { Spin(worker, 500'000); }

// `call(state)` is one scope. The state links each call to the next, and stays in a register.
template <class Call>
void Stretch(Truth& truth, std::uint64_t calls, std::uint64_t state, Call call) {
  truth.calls += calls;
  truth.ns += Nanoseconds([=]() mutable {
    for (std::uint64_t i = 0; i < calls; ++i) call(state);
  });
}

// A stretch of about `calls` scopes that each do `work(state)`, and then work with no scope.
template <class Work>
void Round(Worker& worker, std::uint64_t calls, Work work) {
  Stretch(worker.first, About(worker, calls), worker.random(), [=](std::uint64_t& state) {
    PERFTRACK_SAMPLE_SCOPE("accuracy", "first");
    work(state);
    __asm__ volatile("" : "+r"(state));
  });
  WorkOutside(worker);
}

// 128 MiB, which is more than a cache holds. Following `next` visits every line, out of order.
struct alignas(64) CacheLine {
  std::uint64_t next;
};
constexpr std::uint64_t kLines = 1 << 21;
std::vector<CacheLine> lines;

void FillLines() {
  lines.resize(kLines);
  for (std::uint64_t i = 0; i < kLines; ++i) lines[i].next = (i * 1664525 + 1013904223) % kLines;
}

void CacheMisses(Worker& worker) {
  Round(worker, 10'000,
        [table = lines.data()](std::uint64_t& at) { at = table[at % kLines].next; });
}

// No read waits for another, so the processor has many calls under way at once.
void Overlapping(Worker& worker) {
  Round(worker, 50'000, [table = lines.data()](std::uint64_t& position) {
    for (int read = 0; read < 4; ++read) {
      position += 0x9e3779b97f4a7c15;
      __asm__ volatile("" : : "r"(table[(position >> 32) % kLines].next));
    }
  });
}

void Chains(Worker& worker) {
  Round(worker, 50'000, [](std::uint64_t& state) { Multiply(state, 25); });
}

// One call in 50,000 is 100,000 times as slow, so those have two thirds of the time.
void RareSlowCalls(Worker& worker) {
  Round(worker, 20'000, [&random = worker.random](std::uint64_t& state) {
    Multiply(state, random() % 50'000 == 0 ? 2'500'000 : 25);
  });
}

// Millions of quick calls, and then a few slow ones.
void ChangeOfPhase(Worker& worker) {
  const std::uint64_t length = worker.progress < 0.5 ? 25 : 250'000;
  Round(worker, worker.progress < 0.5 ? 25'000 : 10,
        [=](std::uint64_t& state) { Multiply(state, length); });
}

// On a shared core, an observer that ran only while the worker slept would miss the second scope.
void Sleeping(Worker& worker) {
  Stretch(worker.first, 1, 0, [&](std::uint64_t) {
    PERFTRACK_SAMPLE_SCOPE("accuracy", "first");
    std::this_thread::sleep_for(std::chrono::microseconds(About(worker, 1000)));
  });
  Stretch(worker.second, 1, 0, [&](std::uint64_t) {
    PERFTRACK_SAMPLE_SCOPE("accuracy", "second");
    Spin(worker, 1'000'000);
  });
}

void Nesting(Worker& worker) {
  Stretch(worker.first, 1, 0, [&](std::uint64_t) {
    PERFTRACK_SAMPLE_SCOPE("accuracy", "first");
    Spin(worker, 1'000'000);
    Stretch(worker.second, About(worker, 10'000), 3, [](std::uint64_t& state) {
      PERFTRACK_SAMPLE_SCOPE("accuracy", "second");
      Multiply(state, 100);
    });
  });
  WorkOutside(worker);
}

// Timers should report what the calls take without them. So the truth is the same calls with no
// timer, half of them before the timed ones and half after.
template <std::uint64_t kCalls, std::uint64_t kLength>
void TimedCalls(Worker& worker) {
  const auto half_untimed = [&] {
    Stretch(worker.second, kCalls / 2, 3, [](std::uint64_t& state) { Multiply(state, kLength); });
  };
  half_untimed();
  {
    PERFTRACK_TIME_SCOPE("accuracy", "first");
    std::uint64_t state = 3;
    for (std::uint64_t i = 0; i < kCalls; ++i) {
      PERFTRACK_TIME_SCOPE("accuracy", "second");
      Multiply(state, kLength);
    }
  }
  half_untimed();
  worker.first = {worker.second.ns, 1};
}

}  // namespace

std::span<const Workload> Workloads() {
  using enum Figure;
  static const Workload kWorkloads[] = {
      {.name = "misses", .round = CacheMisses, .lines = {{"Cache misses"}}, .prepare = FillLines},
      {.name = "overlap",
       .round = Overlapping,
       .lines = {{"Work that overlaps"}},
       .prepare = FillLines},
      {"chains", Chains, {{"Dependent chains"}}},
      {"rare", RareSlowCalls, {{"Rare slow calls"}}},
      {"phase", ChangeOfPhase, {{"A change of phase"}}},
      {"sleeping", Sleeping, {{"Sleeping"}, {"Work between sleeps", kSecond}}},
      {"nesting",
       Nesting,
       {{"Nesting: outer"}, {"Nesting: outer, self", kFirstSelf}, {"Nesting: inner", kSecond}}},
      {"short", Chains, {{"A 20 ms program"}}, 0.02},
      {"timers-tiny",
       TimedCalls<10'000'000, 25>,
       {{"Timer around 10,000,000 tiny timed calls"}, {"Those tiny calls", kSecond}},
       0,
       Kind::kTimer},
      {"timers-small",
       TimedCalls<1'000'000, 250>,
       {{"Timer around 1,000,000 calls ten times as long"}, {"Those longer calls", kSecond}},
       0,
       Kind::kTimer},
  };
  return kWorkloads;
}

}  // namespace perftrack::bench
