#include "perftrack/record/timer_costs.hpp"

#include "perftrack/record/keys.hpp"
#include "perftrack/record/lock.hpp"

namespace perftrack::record {
namespace {

using store::Body;

// It runs timers that have no key. No reader counts those.
[[gnu::noinline]] TimerCosts MeasureTimerCosts(Shard& shard) {
  auto* body = static_cast<Body*>(OnSlowPath([](Shard& own) {
    return own.Add<Body>(store::Type::kBody, store::kNoKey, 0, Need::kDetail,
                         [](Body& added) { added.shared.buckets = &no_buckets; });
  }));
  if (body == nullptr) return {};
  constexpr std::uint64_t kCalls = 128;
  const auto time_calls = [&] {
    const auto read = [&] { return shard.timers.clock.Read() - shard.thread.timer_ticks; };
    const std::uint64_t start = read();
    for (std::uint64_t i = 0; i < kCalls; ++i) {
      perftrack_timer timer;
      perftrack_open_timer(&timer, &body->shared, nullptr);
      perftrack_close_timer(&timer);
    }
    return (read() - start + kCalls / 2) / kCalls;
  };
  // The quickest batch is the one that was disturbed least.
  TimerCosts costs{UINT64_MAX, 0, UINT64_MAX};
  for (int batch = 0; batch < 16; ++batch) {
    const std::uint64_t before = body->ticks.count;
    if (const std::uint64_t whole = time_calls(); whole < costs.whole) {
      costs = {whole, (body->ticks.count - before + kCalls / 2) / kCalls, costs.recursive};
    }
    perftrack_timer outer;
    perftrack_open_timer(&outer, &body->shared, nullptr);
    costs.recursive = std::min(costs.recursive, time_calls());
    perftrack_close_timer(&outer);
  }
  return costs;
}

}  // namespace

void LearnTimerCosts(Shard& shard) {
  static constinit TimerCosts shared{};
  static constinit std::atomic<bool> measured = false;
  shard.timers.has_costs = true;
  const TimerCosts costs = measured ? TimerCosts{} : MeasureTimerCosts(shard);
  const Lock lock;
  if (!measured) shared = costs;
  measured = true;
  shard.timers.costs = shared;
  store::Store(storage::Header().timer_cost_ns,
               static_cast<double>(shard.timers.clock.Nanoseconds(shared.whole)));
}

}  // namespace perftrack::record
