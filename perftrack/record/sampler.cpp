// Sampled scopes. Calls are taken in periods, and one random call of each period is timed and
// stands for all of them. That has no bias, even for work that repeats in step with the period.
#include <algorithm>

#include "perftrack/record/shard.hpp"
#include "perftrack/record/storage.hpp"
#include "perftrack/record/values.hpp"

namespace perftrack::record {
namespace {

using store::Sampler;
using store::Store;

// Timing a call costs about 100 ns, so this is 1%. Calls that come more rarely are all timed.
constexpr std::int64_t kNsBetweenTimedCalls = 10'000;
constexpr std::uint64_t kLongestPeriod = 512;
// A period is at most this share of the calls so far, so that an estimate has enough samples.
constexpr std::uint64_t kCallsPerPeriodStep = 128;
// An open scope this little below the stack pointer was on this stack, and a longjmp has left it.
constexpr std::uintptr_t kNearStack = std::uintptr_t{256} * 1024;

void StartEpoch(Sampler& sampler, std::uint32_t epoch) {
  store::Weights& sums = sampler.weights;
  for (double* sum : {&sums.w, &sums.wd, &sums.ww, &sums.wwd, &sums.wwdd}) Store(*sum, 0);
  Empty(sampler.shared.values, epoch);
}

void AddWeighted(store::Weights& sums, double weight, double ns) {
  const double pairs = weight * (weight - 1);
  Store(sums.wd, sums.wd + weight * ns);
  Store(sums.w, sums.w + weight);
  Store(sums.ww, sums.ww + pairs);
  Store(sums.wwd, sums.wwd + pairs * ns);
  Store(sums.wwdd, sums.wwdd + pairs * ns * ns);
}

// What the pair of empty readings took, unless an interrupt fell between them.
std::uint64_t ReadingCost(Sampler& sampler) {
  const std::uint64_t cost = Clock::Elapsed(sampler.shared.readings[0], sampler.shared.readings[1]);
  const std::uint64_t usual = sampler.reading_cost;
  const std::uint64_t taken = usual != 0 && cost > 3 * usual ? usual : cost;
  sampler.reading_cost =
      usual == 0 || cost < usual ? cost : usual + (std::min(cost, 3 * usual) - usual + 7) / 8;
  return taken;
}

void DrawNext(Sampler& sampler, std::uint64_t calls_since_reset, std::int64_t ns_since_last) {
  const std::uint64_t call = sampler.shared.next_timed;
  const auto paced = static_cast<std::uint64_t>(kNsBetweenTimedCalls) * (call - sampler.last_call) /
                     static_cast<std::uint64_t>(std::max<std::int64_t>(ns_since_last, 1));
  sampler.period = std::clamp<std::uint64_t>(
      paced, 1, std::min(kLongestPeriod, 1 + calls_since_reset / kCallsPerPeriodStep));
  const std::uint64_t first = std::max(sampler.period_end, call) + 1;
  sampler.last_call = call;
  sampler.period_end = first + sampler.period - 1;
  sampler.shared.next_timed = first + Shard::Draw(sampler.random, sampler.period);
}

}  // namespace
}  // namespace perftrack::record

using namespace perftrack;
using namespace perftrack::record;

uintptr_t perftrack_begin_sample(perftrack_sampler* shared, uintptr_t scope) noexcept {
  auto& sampler = *reinterpret_cast<Sampler*>(shared);
  const uintptr_t outer = store::Load(shared->open, std::memory_order_acquire) & ~uintptr_t{1};
  const auto stack_pointer = reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa());
  if (outer != 0 && outer != scope && stack_pointer - outer >= kNearStack) {
    PERFTRACK_ADD_(sampler.recursive.count, 1);
    return 0;
  }
  const uint64_t call = shared->values.calls.count + 1;
  const bool timed = call >= shared->next_timed;
  Store(shared->open, scope + (timed ? 1 : 0));
  Store(shared->values.calls.count, call);
  if (!timed) return scope;

  shared->next_timed = call;
  const uint32_t epoch = timing_epoch.load(std::memory_order_acquire);
  if (sampler.timing_epoch != epoch) {
    const os::KeepErrno keep_errno;
    Clock::Current();  // The rate is measured here, and not inside a timed call.
    sampler.timing_epoch = epoch;
    sampler.reading_cost = 0;
    sampler.random += perftrack_read_ticks() + scope;
  }
  return scope + 1;
}

void perftrack_end_sample(perftrack_sampler* shared, uint64_t end) noexcept {
  auto& sampler = *reinterpret_cast<Sampler*>(shared);
  if (sampler.timing_epoch != timing_epoch.load(std::memory_order_relaxed)) return;
  const uint32_t epoch = storage::epoch;
  if (shared->values.epoch != epoch) StartEpoch(sampler, epoch);

  // One call may come out below zero. Keeping that keeps the mean right on a coarse clock.
  const Clock clock = Clock::Current();
  const uint64_t ticks = Clock::Elapsed(shared->readings[1], end);
  const uint64_t cost = ReadingCost(sampler);
  const double ns = (static_cast<double>(ticks) - static_cast<double>(cost)) * 1e9 / clock.rate();
  AddWeighted(sampler.weights, static_cast<double>(std::max<uint64_t>(sampler.period, 1)),
              end < shared->readings[1] ? 0 : ns);
  perftrack_add_to_distribution(&shared->values, clock.Nanoseconds(Clock::Elapsed(cost, ticks)));

  const uint64_t since_reset =
      Clock::Elapsed(store::Load(shared->values.calls.baseline), shared->next_timed);
  DrawNext(sampler, since_reset, clock.Nanoseconds(Clock::Elapsed(sampler.last_end, end)));
  sampler.last_end = end;
}
