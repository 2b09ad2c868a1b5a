// An interpreter's steps, plain and observed.
#include "tests/benchmarks/harness.hpp"
#include "tests/benchmarks/vm/vm.h"

namespace perftrack::bench {
namespace {

// The growth of `steps` may be off by `slack`.
void AddVm(const char* name, RunVm run, const Tally& steps, std::uint64_t slack = 0) {
  constexpr std::int64_t kRounds = 100'000;
  constexpr std::uint64_t kSteps = kRounds * kStepsPerRound + kOtherSteps;
  const auto time = [=](benchmark::State& state) {
    const std::int64_t result = ExpectedResult(kRounds);
    const std::uint64_t before = steps ? steps() : 0;
    bool right = true;
    for ([[maybe_unused]] const auto iteration : state) right &= run(&kProgram, kRounds) == result;
    const std::uint64_t expected = before + kSteps * static_cast<std::uint64_t>(state.iterations());
    if (!right || (steps && steps() + slack - expected > 2 * slack)) {
      state.SkipWithError("wrong totals");
    }
    state.counters["events"] = kSteps;
  };
  benchmark::RegisterBenchmark(name, time)->UseRealTime();
}

}  // namespace
}  // namespace perftrack::bench

void AddVmLayout(const VmLayout* layout) {
  using namespace perftrack::bench;
  AddVm("vm/plain", layout->plain, nullptr);
  AddVm("vm/counted", layout->counted, TotalOf("counted"));
  // Sampling may miss part of a period of 1,000 steps at each end.
  AddVm("vm/stepped", layout->stepped, TotalOf("vm.functions"), 2000);
  AddVm("vm/atomic", layout->atomic, layout->atomic_steps);
  AddVm("vm/timed", layout->timed, TotalOf("timed"));
}
