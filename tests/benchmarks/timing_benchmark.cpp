// Values, timers and sampled scopes.
#include <ctime>
#include <random>

#include "tests/benchmarks/harness.hpp"
#include "tests/benchmarks/other_units.h"

#ifdef __x86_64__
#include <x86intrin.h>
#endif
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
  const auto in_other_unit = [](auto* note_values) -> Batch {
    return [values = Values(false), note_values](std::size_t first) {
      note_values(&(*values)[first % values->size()], kBatch);
    };
  };
  Add("value/c", in_other_unit(NoteValuesInC), TotalOf("bench"));
  Add("value/O0", in_other_unit(NoteValuesUnoptimised), TotalOf("bench"));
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

[[gnu::noinline]] void SampledLeaf() { PERFTRACK_SAMPLE_SCOPE("parents", "leaf"); }

[[gnu::noinline]] void SampledRecurse(std::size_t depth) {
  PERFTRACK_SAMPLE_SCOPE("sampled recursion", "k");
  if (depth > 1) SampledRecurse(depth - 1);
}

// The least that a timer can do to read the time.
[[gnu::always_inline]] inline std::uint64_t BareTicks() {
#ifdef __x86_64__
  return __rdtsc();
#else
  return ReadCycles();
#endif
}

void AddScopes() {
  Add("scope/ticks", Each([](std::size_t) {
        const std::uint64_t start = BareTicks();
        benchmark::DoNotOptimize(BareTicks() - start);
      }),
      nullptr);
  Add("scope/timed", Each([](std::size_t) { PERFTRACK_TIME_SCOPE("bench", "timer"); }),
      TotalOf("bench"));
  Add(
      "scope/c", [](std::size_t) { TimeInC(kBatch); }, TotalOf("bench"));
  Add(
      "scope/timed-O0", [](std::size_t) { TimeUnoptimised(kBatch); }, TotalOf("bench"));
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

void AddSampledScopes() {
  Add("scope/sampled", Each([](std::size_t) { PERFTRACK_SAMPLE_SCOPE("sampled", "k"); }),
      TotalOf("sampled"));
  const Tally in_other_unit = [] { return TakeSnapshot().Total("bench", Kind::kSampled); };
  Add(
      "scope/sampled-c", [](std::size_t) { SampleInC(kBatch); }, in_other_unit);
  Add(
      "scope/sampled-O0", [](std::size_t) { SampleUnoptimised(kBatch); }, in_other_unit);
  // The leaf's place in the call tree changes at every call.
  const auto two_parents = [](std::size_t) {
    for (std::size_t i = 0; i < kBatch / 4; ++i) {
      {
        PERFTRACK_SAMPLE_SCOPE("parents", "one");
        SampledLeaf();
      }
      PERFTRACK_SAMPLE_SCOPE("parents", "other");
      SampledLeaf();
    }
  };
  Add("scope/sampled-parents", two_parents, TotalOf("parents"));
  const auto recursion = [](std::size_t) {
    for (int i = 0; i < 256; ++i) SampledRecurse(kBatch / 256);
  };
  Add("scope/sampled-recursive", recursion, TotalOf("sampled recursion"));
}

double CpuNs(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

// The percentage of a core that other threads take while this one is in sampled scopes.
double ObserverShare() {
  const auto others_ns = [] {
    const double own = CpuNs(CLOCK_THREAD_CPUTIME_ID);
    return CpuNs(CLOCK_PROCESS_CPUTIME_ID) - own;
  };
  const double before = others_ns();
  std::uint64_t calls = 0;
  double wall_ns = 0;
  for (; wall_ns < 4e9; calls += kBatch) {
    wall_ns += Nanoseconds([] {
      for (std::size_t call = 0; call < kBatch; ++call) {
        PERFTRACK_SAMPLE_SCOPE("observed", "k");
        for (int i = 0; i < 100; ++i) Barrier();
      }
    });
  }
  const double used_ns = others_ns() - before;
  const Record scope = TakeSnapshot().Find("observed", "k", Kind::kSampled);
  // An observer that never ran would cost nothing, and report no time.
  Require(scope.count == calls && scope.Seconds() * 1e9 > wall_ns / 2);
  return 100 * std::max(used_ns, 0.0) / wall_ns;
}

const Registration kTiming([] {
  AddValues();
  AddScopes();
  AddSampledScopes();
  AddFigure("observer/perftrack", ObserverShare);
});

}  // namespace
}  // namespace perftrack::bench
