#include "perftrack/record/clock.hpp"

#include <fmt/format.h>
#include <perftrack/detail/targets.h>
#include <perftrack/functions.h>

#include <algorithm>
#include <cmath>
#include <perftrack/error.hpp>

#include "perftrack/os/guards.hpp"
#include "perftrack/os/process.hpp"

namespace perftrack {
namespace record {

// Never freed, since a thread may still be reading one that has been replaced.
struct ClockSource {
  std::uint64_t (*read)(void* context);
  void* context;
  double rate;
  const ClockSource* earlier;
};

constinit std::atomic<std::uint32_t> timing_epoch = 1;

namespace {

enum class Default : std::uint8_t { kUnknown, kHardware, kMonotonic };

constinit std::atomic<const ClockSource*> custom = nullptr;
constinit std::atomic<const ClockSource*> newest_source = nullptr;
constinit std::atomic<Default> default_clock = Default::kUnknown;
constinit std::atomic<double> hardware_rate = 0;

// Stands for the monotonic clock. Only its address is used.
alignas(ClockSource) constinit const char monotonic_mark = 0;
const ClockSource* Monotonic() { return reinterpret_cast<const ClockSource*>(&monotonic_mark); }

const ClockSource* CurrentSource() {
  if (const ClockSource* source = custom.load(std::memory_order_acquire)) return source;
  Default kind = default_clock.load(std::memory_order_relaxed);
  if (PERFTRACK_UNLIKELY_(kind == Default::kUnknown)) {
    default_clock = kind =
        perftrack_ticks_are_steady() != 0 ? Default::kHardware : Default::kMonotonic;
  }
  return kind == Default::kHardware ? nullptr : Monotonic();
}

std::uint64_t Read(const ClockSource* source) {
  if (source == Monotonic()) return os::Nanoseconds();
  const os::KeepErrno keep_errno;
  return source->read(source->context);
}

struct Instant {
  std::uint64_t ticks;
  std::uint64_t ns;
  std::uint64_t doubt_ns;
};

// The tightest of several tries, so that being descheduled in one does no harm.
Instant Now() {
  Instant best{0, 0, UINT64_MAX};
  for (int attempt = 0; attempt < 8; ++attempt) {
    const std::uint64_t before = os::Nanoseconds();
    const std::uint64_t ticks = perftrack_read_ticks();
    const std::uint64_t doubt = os::Nanoseconds() - before;
    if (doubt < best.doubt_ns) best = {ticks, before + doubt / 2, doubt};
  }
  return best;
}

double HardwareRate() {
  double rate = hardware_rate.load(std::memory_order_relaxed);
  if (rate != 0) return rate;
  timespec step{};
  clock_getres(CLOCK_MONOTONIC, &step);
  const Instant start = Now();
  Instant end = start;
  // Until what is unknown about the two ends is under a thousandth of the time between them.
  const auto needed_ns = [&] {
    const std::uint64_t doubt =
        start.doubt_ns + end.doubt_ns + static_cast<std::uint64_t>(step.tv_nsec);
    return std::clamp<std::uint64_t>(doubt * 1000, 500'000, 1'000'000'000);
  };
  while (end.ns - start.ns < needed_ns()) end = Now();
  const double measured = std::round(static_cast<double>(end.ticks - start.ticks) * 1e9 /
                                     static_cast<double>(end.ns - start.ns));
  return hardware_rate.compare_exchange_strong(rate, std::max(measured, 1.0)) ? hardware_rate.load()
                                                                              : rate;
}

}  // namespace

Clock Clock::Current() {
  Clock clock{};
  clock.source_ = CurrentSource();
  clock.rate_ = clock.source_ == nullptr       ? HardwareRate()
                : clock.source_ == Monotonic() ? 1e9
                                               : clock.source_->rate;
  clock.scale_ = static_cast<std::uint64_t>(std::llround(0x1p32 * 1e9 / clock.rate_));
  clock.short_ticks_ = INT64_MAX / clock.scale_;
  return clock;
}

std::uint64_t Clock::ReadSource() const { return record::Read(source_); }

void SetClock(std::uint64_t (*read)(void*), void* context, double ticks_per_second) {
  record::ClockSource* source = nullptr;
  if (read != nullptr) {
    if (!(ticks_per_second >= 1 && ticks_per_second <= 1e12)) {
      throw Error(fmt::format("a clock has {} ticks per second, but must have from 1 to 1e12",
                              ticks_per_second));
    }
    source = new record::ClockSource{read, context, ticks_per_second, nullptr};
    // The chain keeps leak checkers quiet.
    source->earlier = record::newest_source.exchange(source);
  }
  record::custom = source;
  ++record::timing_epoch;
}

}  // namespace record
}  // namespace perftrack

double perftrack_cycles_per_second() noexcept { return perftrack::record::Clock::Current().rate(); }

uint64_t perftrack_read_cycles() noexcept {
  const perftrack::record::ClockSource* source = perftrack::record::CurrentSource();
  return source == nullptr ? perftrack_read_ticks() : perftrack::record::Read(source);
}
