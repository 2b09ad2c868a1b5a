// One constant key, and sites while tracking is off.
#include <oneapi/tbb/enumerable_thread_specific.h>

#include <numeric>

#include "tests/benchmarks/harness.hpp"
#include "tests/benchmarks/other_units.h"

#ifdef HAVE_LLVM
#include <llvm/ADT/Statistic.h>
#endif

namespace perftrack::bench {
namespace {

void AddConstant(const std::string& group, int threads) {
  Add(group + "/perftrack", Each([](std::size_t) { PERFTRACK_NOTE_EVENT("bench", "constant"); }),
      TotalOf("bench"), threads);
  // A native thread-local key of its own is this container's fastest form.
  static tbb::enumerable_thread_specific<std::uint64_t, tbb::cache_aligned_allocator<std::uint64_t>,
                                         tbb::ets_key_per_instance>
      counters;
  Add(
      group + "/tbb", Each([](std::size_t) { ++counters.local(); }),
      [] { return counters.combine(std::plus<>()); }, threads);
}

void AddOtherForms() {
  const Tally total = TotalOf("bench");
  Add(
      "constant-1/O0", [](std::size_t) { NoteUnoptimised(kBatch); }, total);
  Add(
      "constant-1/c", [](std::size_t) { NoteConstantInC(kBatch); }, total);
  Add("constant-1/function", Each([](std::size_t) { NoteEvent("bench", "constant"); }), total);
  // The amounts are 2 and 4 in turn, so their mean is 3.
  Add("constant-1/amount",
      Each([](std::size_t i) { PERFTRACK_NOTE_EVENTS("amounts", 2 + i % 2 * 2, "constant"); }),
      [amounts = TotalOf("amounts")] { return amounts() / 3; });
#ifdef HAVE_LLVM
  static llvm::TrackingStatistic statistic("bench", "events", "events");
  Add("constant-1/llvm", Each([](std::size_t) { ++statistic; }),
      [] { return statistic.getValue(); });
#endif
}

// A site that is off can still keep a comparator from being inlined. The numbers are in order
// already, so that no mispredicted branch hides that. `counted` must stay at 0.
template <class Less>
void AddSort(const std::string& name, Less less, const Tally& counted) {
  AddFigure("off/" + name, [=] {
    std::vector<int> numbers(100'000);
    std::iota(numbers.begin(), numbers.end(), 0);
    SetTracking(false);
    const double ns = Fastest(50, [&] { std::sort(numbers.begin(), numbers.end(), less); });
    SetTracking(true);
    Require(counted() == 0 && std::is_sorted(numbers.begin(), numbers.end()));
    return ns;
  });
}

void AddTrackingOff() {
  static bool flag = false;
  static std::uint64_t count = 0;
  benchmark::DoNotOptimize(&flag);  // Or the compiler would know that it is never set.
  AddSort(
      "flag",
      [](int a, int b) {
        if (flag) ++count;
        return a < b;
      },
      [] { return count; });
  AddSort(
      "constant",
      [](int a, int b) {
        PERFTRACK_NOTE_EVENT("bench", "comparison");
        return a < b;
      },
      TotalOf("bench"));
  AddSort(
      "pieces",
      [](int a, int b) {
        PERFTRACK_NOTE_EVENT("bench", "comparison of kind ", a % 4);
        return a < b;
      },
      TotalOf("bench"));
}

const Registration kConstant([] {
  AddConstant("constant-1", 1);
  AddConstant("constant-2", 2);
  AddOtherForms();
  AddTrackingOff();
});

}  // namespace
}  // namespace perftrack::bench
