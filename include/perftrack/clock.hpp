// The clock that timers read, and a way to measure a piece of code with it.
#ifndef PERFTRACK_CLOCK_HPP_
#define PERFTRACK_CLOCK_HPP_

#include <perftrack/cxx_api.hpp>
#if PERFTRACK_HAS_CXX_API

#include <perftrack/functions.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <type_traits>

namespace perftrack {

// The invariant TSC on x86-64, the virtual counter on AArch64, the time base on PowerPC, and
// otherwise the monotonic clock in nanoseconds. Any thread.
inline std::uint64_t ReadCycles() noexcept { return perftrack_read_cycles(); }

// Within 0.5%. The first call, or the first timer, spends half a millisecond to measure it.
inline double CyclesPerSecond() noexcept { return perftrack_cycles_per_second(); }

// Replaces the clock; a null `read` restores the default. Timers that are open keep their call and
// drop their time. Throws Error unless the rate is from 1 to 1e12.
PERFTRACK_CXX_API void SetClock(std::function<std::uint64_t()> read, double ticks_per_second);

struct ProfileResult {
  double median = 0;        // Cycles for one run of the work.
  double spread = 0;        // The interquartile range, over the median.
  std::size_t samples = 0;  // How many timings they come from.
};

namespace detail {

// Runs the work `count` times, and returns the cycles that took.
using ProfileTarget = std::function<double(std::uint64_t count)>;

PERFTRACK_CXX_API ProfileResult ProfileTimed(const ProfileTarget& target, double limit_cycles);
PERFTRACK_CXX_API ProfileResult
ProfileUntimed(const std::function<void(std::uint64_t count)>& repeat, double limit_cycles);

}  // namespace detail

// Measures a piece of work in up to 50 timings, which stop once they add up to `limit_cycles`.
//
// If `target` takes no argument, it is the work: Profile warms it up, times it, and subtracts the
// clock's cost. Otherwise `target(count)` runs the work `count` times and returns the cycles taken.
template <class Target>
ProfileResult Profile(Target&& target, double limit_cycles) {
  if constexpr (std::is_invocable_v<Target&>) {
    const auto repeat = [&](std::uint64_t count) {
      for (; count != 0; --count) {
        // The empty statements keep the compiler from dropping the work or hoisting it.
        if constexpr (std::is_void_v<std::invoke_result_t<Target&>>) {
          target();
          __asm__ volatile("" ::: "memory");
        } else {
          auto&& result = target();
          __asm__ volatile("" : : "r"(&result) : "memory");
        }
      }
    };
    return detail::ProfileUntimed(repeat, limit_cycles);
  } else {
    return detail::ProfileTimed([&](auto count) { return static_cast<double>(target(count)); },
                                limit_cycles);
  }
}

template <class Target, class Rep = std::int64_t, class Period = std::milli>
ProfileResult Profile(Target&& target,
                      std::chrono::duration<Rep, Period> limit = std::chrono::milliseconds(10)) {
  return perftrack::Profile(target,
                            std::chrono::duration<double>(limit).count() * CyclesPerSecond());
}

}  // namespace perftrack

#endif  // PERFTRACK_HAS_CXX_API
#endif  // PERFTRACK_CLOCK_HPP_
