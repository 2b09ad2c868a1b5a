// Values, timers, sampled scopes and interpreter steps.
#include <perftrack/detail/ticks.h>

#include <random>

#include "tests/benchmarks/harness.hpp"
#include "tests/benchmarks/other_units.h"

#ifdef HAVE_HDR
#include <hdr/hdr_histogram.h>
#endif

namespace perftrack::bench {
namespace {

// Spread like latencies, over several decades. With `sign`, half are negative.
std::shared_ptr<std::vector<std::int64_t>> Values(bool sign) {
  std::mt19937_64 random(1);
  std::lognormal_distribution<double> latency(9, 2);
  auto values = std::make_shared<std::vector<std::int64_t>>(16 * kBatch);
  for (std::int64_t& value : *values) {
    value = static_cast<std::int64_t>(latency(random)) * (sign && random() % 2 == 0 ? -1 : 1);
  }
  return values;
}

template <class Event>
Batch EachValue(bool sign, Event event) {
  return [values = Values(sign), event](std::size_t first) {
    for (const std::int64_t value : std::span(&(*values)[first % values->size()], kBatch)) {
      event(value);
      Barrier();
    }
  };
}

void AddValues() {
  const auto note = [](std::int64_t value) { PERFTRACK_NOTE_VALUE("bench", value, "value"); };
  Add("value/perftrack", EachValue(false, note), TotalOf("bench"));
  Add("value/signed", EachValue(true, note), TotalOf("bench"));
  Add(
      "value/c",
      [values = Values(false)](std::size_t first) {
        NoteValuesInC(&(*values)[first % values->size()], kBatch);
      },
      TotalOf("bench"));
#ifdef HAVE_HDR
  static hdr_histogram* histogram = nullptr;
  hdr_init(1, INT64_MAX / 2, 2, &histogram);
  Add("value/hdr", EachValue(false, [](std::int64_t value) { hdr_record_value(histogram, value); }),
      [] { return histogram->total_count; });
#endif
}

[[gnu::noinline]] void Descend(std::size_t depth) {
  PERFTRACK_TIME_SCOPE("deep", depth);
  if (depth > 1) Descend(depth - 1);
}

[[gnu::noinline]] void Recurse(std::size_t depth) {
  PERFTRACK_TIME_SCOPE("recursive", "k");
  if (depth > 1) Recurse(depth - 1);
}

void AddScopes() {
  Add("scope/ticks", Each([](std::size_t) {
        const std::uint64_t start = perftrack_read_ticks();
        benchmark::DoNotOptimize(perftrack_read_ticks() - start);
      }),
      nullptr);
  Add("scope/timed", Each([](std::size_t) { PERFTRACK_TIME_SCOPE("bench", "timer"); }),
      TotalOf("bench"));
  Add(
      "scope/c", [](std::size_t) { TimeInC(kBatch); }, TotalOf("bench"));
  Add("scope/sampled", Each([](std::size_t) { PERFTRACK_SAMPLE_SCOPE("sampled", "k"); }),
      TotalOf("sampled"));
  Add(
      "scope/deep",
      [](std::size_t) {
        for (int i = 0; i < 16; ++i) Descend(kBatch / 16);
      },
      TotalOf("deep"));
  Add(
      "scope/recursive",
      [](std::size_t) {
        for (int i = 0; i < 256; ++i) Recurse(kBatch / 256);
      },
      TotalOf("recursive"));
  // 64 callers that each call the same 63.
  Add(
      "scope/wide",
      [](std::size_t) {
        for (int caller = 0; caller < 64; ++caller) {
          PERFTRACK_TIME_SCOPE("wide", "caller ", caller);
          for (int callee = 0; callee < 63; ++callee) {
            PERFTRACK_TIME_SCOPE("wide", "callee ", callee);
          }
        }
      },
      TotalOf("wide"));
}

// How far off, in percent, the estimate is for calls that each wait on the last. The truth is the
// time of the same calls with no scope. The median of short trials leaves out those interrupted.
template <int kMultiplications>
double EstimateError() {
  constexpr int kCalls = 4'000'000 / kMultiplications;
  std::uint64_t state = 3;
  const auto work = [&] {
#pragma GCC unroll 1024
    for (int i = 0; i < kMultiplications; ++i) {
      state *= state;
      __asm__ volatile("" : "+r"(state));
    }
  };
  std::vector<double> ratios;
  for (int trial = 0; trial < 41; ++trial) {
    const double truth = Nanoseconds([&] {
      for (int i = 0; i < kCalls; ++i) work();
    });
    Reset();
    for (int i = 0; i < kCalls; ++i) {
      PERFTRACK_SAMPLE_SCOPE("estimate", "k");
      work();
    }
    const Record scope = TakeSnapshot().Find("estimate", "k", Kind::kSampled);
    Require(scope.count == kCalls);
    ratios.push_back(scope.Seconds() * 1e9 / truth);
  }
  std::sort(ratios.begin(), ratios.end());
  return 100 * std::abs(ratios[ratios.size() / 2] - 1);
}

// The sample VM running fib(25). `steps` may be off by `slack`.
void AddVm(const char* name, RunVm run, const Tally& steps, std::uint64_t slack) {
  benchmark::RegisterBenchmark(name, [=](benchmark::State& state) {
    static const auto program = [] {
      auto loaded = std::make_unique<Program>();
      LoadProgram(SOURCE_DIR "/samples/vm/fib.vm", loaded.get());
      loaded->main = &loaded->symbols[0];  // fib itself, which prints nothing.
      return loaded;
    }();
    constexpr std::int64_t kArgument = 25;
    constexpr std::uint64_t kSteps = 6 * 121393 + 14 * 121392;
    const std::uint64_t before = steps ? steps() : 0;
    bool right = true;
    for ([[maybe_unused]] const auto iteration : state)
      right &= run(program.get(), &kArgument) == 75025;
    const std::uint64_t expected = before + kSteps * static_cast<std::uint64_t>(state.iterations());
    if (!right || (steps && steps() + slack - expected > 2 * slack))
      state.SkipWithError("wrong totals");
    state.counters["events"] = kSteps;
  })->UseRealTime();
}

const Registration kTiming([] {
  AddValues();
  AddScopes();
  AddFigure("estimate/5", EstimateError<5>);
  AddFigure("estimate/25", EstimateError<25>);
  AddFigure("estimate/100", EstimateError<100>);
  AddFigure("estimate/1000", EstimateError<1000>);
});

}  // namespace
}  // namespace perftrack::bench

void AddVmLayout(RunVm plain, RunVm counted, RunVm sampled, RunVm atomic,
                 uint64_t (*atomic_steps)()) {
  using namespace perftrack::bench;
  AddVm("vm/plain", plain, nullptr, 0);
  AddVm("vm/counted", counted, TotalOf("bench"), 0);
  AddVm("vm/sampled", sampled, TotalOf("vm.functions"), 2000);  // Part of a period at each end.
  AddVm("vm/atomic", atomic, atomic_steps, 0);
}
