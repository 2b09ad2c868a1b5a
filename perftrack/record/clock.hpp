#ifndef PERFTRACK_RECORD_CLOCK_HPP_
#define PERFTRACK_RECORD_CLOCK_HPP_

#include <perftrack/detail/ticks.h>

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace perftrack::record {

struct ClockSource;

// Rises at each reset, change of clock and fork. A scope that sees it change drops its time.
extern constinit std::atomic<std::uint32_t> timing_epoch;

// A null `read` restores the default. Throws Error unless the rate is from 1 to 1e12.
void SetClock(std::uint64_t (*read)(void* context), void* context, double ticks_per_second);

// A copy of the current clock, for one thread to keep until the timing epoch changes.
class Clock {
 public:
  // May take half a millisecond the first time.
  static Clock Current();

  std::uint64_t Read() const {
    return PERFTRACK_LIKELY_(source_ == nullptr) ? perftrack_read_ticks() : ReadSource();
  }

  // Zero if the clock has stepped back.
  static std::uint64_t Elapsed(std::uint64_t start, std::uint64_t end) {
    return static_cast<std::int64_t>(end - start) < 0 ? 0 : end - start;
  }

  std::int64_t Nanoseconds(std::uint64_t ticks) const {
    if (PERFTRACK_LIKELY_(ticks < short_ticks_))
      return static_cast<std::int64_t>((ticks * scale_ + kHalf) >> 32);
    return static_cast<std::int64_t>(
        std::min<__uint128_t>((__uint128_t{ticks} * scale_ + kHalf) >> 32, INT64_MAX));
  }

  bool is_hardware() const { return source_ == nullptr; }
  double rate() const { return rate_; }

 private:
  static constexpr std::uint64_t kHalf = std::uint64_t{1} << 31;

  std::uint64_t ReadSource() const;

  const ClockSource* source_;  // Null for the processor's counter.
  std::uint64_t scale_;        // Nanoseconds for 2^32 ticks.
  std::uint64_t short_ticks_;  // Fewer than this can be scaled in 64 bits.
  double rate_;
};

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_CLOCK_HPP_
