#include "perftrack/record/clock.hpp"

#include <fmt/format.h>
#include <perftrack/functions.h>

#include <algorithm>
#include <cmath>
#include <perftrack/error.hpp>

#include "perftrack/os/guards.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/record/lock.hpp"
#include "perftrack/record/storage.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace perftrack {
namespace record {

// Never freed, since a thread may still be reading one that has been replaced.
struct ClockSource {
  std::uint64_t (*read)(void* context);
  void* context;
  double rate;
  const ClockSource* earlier;
};

namespace {

enum class Default : std::uint8_t { kUnknown, kHardware, kMonotonic };

constinit std::atomic<const ClockSource*> custom = nullptr;
constinit std::atomic<const ClockSource*> newest_source = nullptr;
constinit std::atomic<Default> default_clock = Default::kUnknown;
constinit std::atomic<double> hardware_rate = 0;

// Stands for the monotonic clock. Only its address is used.
alignas(ClockSource) constinit const char monotonic_mark = 0;
const ClockSource* Monotonic() { return reinterpret_cast<const ClockSource*>(&monotonic_mark); }

// Whether the counter runs at one rate, whatever the processor's speed and sleep state.
bool TicksAreSteady() {
#ifdef __x86_64__
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) != 0 && (edx >> 8 & 1) != 0;
#else
  return ReadTicks() != 0;
#endif
}

const ClockSource* CurrentSource() {
  if (const ClockSource* source = custom.load(std::memory_order_acquire)) return source;
  Default kind = default_clock.load(std::memory_order_relaxed);
  if (PERFTRACK_UNLIKELY_(kind == Default::kUnknown)) {
    default_clock = kind = TicksAreSteady() ? Default::kHardware : Default::kMonotonic;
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
    const std::uint64_t ticks = ReadTicks();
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

bool Clock::is_real() const { return source_ == nullptr || source_ == Monotonic(); }

void Clock::Publish(std::uint32_t epoch) const {
  using store::Store;
  const std::uint64_t ticks = is_real() ? Read() : 0;
  const std::uint64_t ns = os::Nanoseconds();
  const Lock lock;
  store::Header& header = storage::Header();
  if (header.base_ns == 0 || header.ticks_per_second != rate_ ||
      store::Load(header.clock_epoch) != epoch || !is_real()) {
    Store(header.base_ns, ns);
    Store(header.base_ticks, ticks);
  }
  Store(header.ticks_per_second, rate_);
  Store(header.clock_epoch, epoch);
  std::atomic_ref(header.flags) &= ~std::uint32_t{store::kRealTicks};
  if (is_real()) storage::Flag(store::kRealTicks);
  const double slowest = store::Load(header.slowest_clock);
  Store(header.fastest_clock, std::max(store::Load(header.fastest_clock), rate_));
  Store(header.slowest_clock, slowest == 0 ? rate_ : std::min(slowest, rate_), store::kRelease);
}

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
  ++clock_epoch;
  store::Store(storage::Header().clock_epoch, 0);  // Open timers have no time from here on.
}

}  // namespace record
}  // namespace perftrack

double perftrack_cycles_per_second() noexcept { return perftrack::record::Clock::Current().rate(); }

uint64_t perftrack_read_cycles() noexcept {
  const perftrack::record::ClockSource* source = perftrack::record::CurrentSource();
  return source == nullptr ? perftrack::record::ReadTicks() : perftrack::record::Read(source);
}
