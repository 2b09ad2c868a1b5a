// One constant key.
#include <oneapi/tbb/enumerable_thread_specific.h>

#include "tests/benchmarks/harness.hpp"
#include "tests/benchmarks/other_units.h"

#ifdef HAVE_LLVM
#include <llvm/ADT/Statistic.h>
#endif
#ifdef HAVE_PROMETHEUS
#include <prometheus/counter.h>
#endif

namespace perftrack::bench {
namespace {

void AddPeers(const std::string& group, int threads) {
  static tbb::enumerable_thread_specific<std::uint64_t> counters;
  Add(
      group + "/tbb", Each([](std::size_t) { ++counters.local(); }),
      [] { return counters.combine(std::plus<>()); }, threads);
#ifdef HAVE_LLVM
  static llvm::TrackingStatistic statistic("bench", "events", "events");
  Add(
      group + "/llvm", Each([](std::size_t) { ++statistic; }), [] { return statistic.getValue(); },
      threads);
#endif
#ifdef HAVE_PROMETHEUS
  static prometheus::Counter counter;
  Add(
      group + "/prometheus", Each([](std::size_t) { counter.Increment(); }),
      [] { return static_cast<std::uint64_t>(counter.Value()); }, threads);
#endif
}

const Registration kConstant([] {
  const Batch macro = Each([](std::size_t) { PERFTRACK_NOTE_EVENT("bench", "constant"); });
  const Tally total = TotalOf("bench");
  for (const int threads : {1, 2}) {
    const std::string group = "constant-" + std::to_string(threads);
    Add(group + "/perftrack", macro, total, threads);
    AddPeers(group, threads);
  }
  Add(
      "constant-1/O0", [](std::size_t) { NoteUnoptimised(kBatch); }, total);
  Add(
      "constant-1/c", [](std::size_t) { NoteConstantInC(kBatch); }, total);
  Add("constant-1/function", Each([](std::size_t) { NoteEvent("bench", "constant"); }), total);
  Add(
      "constant-1/off",
      [macro](std::size_t first) {
        SetTracking(false);
        macro(first);
        SetTracking(true);
      },
      nullptr);
  static volatile bool flag = false;
  Add("constant-1/flag", Each([](std::size_t) {
        if (PERFTRACK_UNLIKELY_(flag)) std::abort();
      }),
      nullptr);
});

}  // namespace
}  // namespace perftrack::bench
