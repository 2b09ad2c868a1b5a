#ifndef PERFTRACK_RECORD_CLOCK_HPP_
#define PERFTRACK_RECORD_CLOCK_HPP_

#include <perftrack/detail/attributes.h>

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace perftrack::record {

struct ClockSource;

// Rises at each change of clock and fork. A timer that sees it change drops its time.
inline constinit std::atomic<std::uint32_t> clock_epoch = 1;

// The processor's own counter, where it has one that user code may read.
PERFTRACK_ALWAYS_INLINE_ std::uint64_t ReadTicks() {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  std::uint64_t ticks = 0;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#elif defined(__powerpc__)
  return __builtin_ppc_get_timebase();
#else
  return 0;
#endif
}

// A copy of the current clock, for one thread to keep until the clock epoch changes.
class Clock {
 public:
  // May take half a millisecond the first time.
  static Clock Current();

  std::uint64_t Read() const {
    return PERFTRACK_LIKELY_(source_ == nullptr) ? ReadTicks() : ReadSource();
  }

  // Zero if the clock has stepped back.
  static std::uint64_t Elapsed(std::uint64_t start, std::uint64_t end) {
    return static_cast<std::int64_t>(end - start) < 0 ? 0 : end - start;
  }

  std::uint64_t Nanoseconds(std::uint64_t ticks) const {
    if (PERFTRACK_LIKELY_(ticks < short_ticks_)) return (ticks * scale_ + kHalf) >> 32;
    return static_cast<std::uint64_t>(
        std::min<__uint128_t>((__uint128_t{ticks} * scale_ + kHalf) >> 32, INT64_MAX));
  }

  bool is_hardware() const { return source_ == nullptr; }
  bool is_real() const;  // And not one that the program gave.
  double rate() const { return rate_; }

  // Tells the store's readers of this clock, as one of those in use since the last reset.
  void Publish(std::uint32_t epoch) const;

 private:
  static constexpr std::uint64_t kHalf = std::uint64_t{1} << 31;

  std::uint64_t ReadSource() const;

  const ClockSource* source_;  // Null for the processor's counter.
  std::uint64_t scale_;        // Nanoseconds for 2^32 ticks.
  std::uint64_t short_ticks_;  // Fewer than this can be scaled in 64 bits.
  double rate_;
};

// A null `read` restores the default clock. Throws Error if the rate is out of range.
void SetClock(std::uint64_t (*read)(void* context), void* context, double ticks_per_second);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_CLOCK_HPP_
