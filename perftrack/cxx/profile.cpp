// Profile, by the rules of zn_poly's profiler.
#include <algorithm>
#include <perftrack/clock.hpp>
#include <vector>

namespace perftrack::detail {
namespace {

constexpr std::size_t kMostCalls = 50;
constexpr std::uint64_t kLargestCount = 10;

// Waits until the instructions before it have finished, and holds back those after it.
void Fence() {
#if defined(__x86_64__)
  __asm__ volatile("lfence" ::: "memory");
#elif defined(__aarch64__)
  __asm__ volatile("isb" ::: "memory");
#elif defined(__powerpc64__)
  __asm__ volatile("isync" ::: "memory");
#endif
}

std::uint64_t ReadFenced() {
  Fence();
  const std::uint64_t cycles = ReadCycles();
  Fence();
  return cycles;
}

double Quantile(const std::vector<double>& sorted, double fraction) {
  const double place = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const double next = sorted[std::min(below + 1, sorted.size() - 1)];
  return sorted[below] + (next - sorted[below]) * (place - static_cast<double>(below));
}

}  // namespace

ProfileResult ProfileTimed(const ProfileTarget& target, double limit_cycles) {
  std::vector<double> timings;
  std::uint64_t count = 1;
  double total = 0;
  do {
    const double cycles = target(count);
    timings.push_back(cycles / static_cast<double>(count));
    total += cycles;
    if (cycles * 100 < limit_cycles && count < kLargestCount) ++count;
  } while (timings.size() < kMostCalls && total < limit_cycles);

  std::sort(timings.begin(), timings.end());
  const double median = Quantile(timings, 0.5);
  const double range = Quantile(timings, 0.75) - Quantile(timings, 0.25);
  return {median, median == 0 ? 0 : range / median, timings.size()};
}

ProfileResult ProfileUntimed(const std::function<void(std::uint64_t)>& repeat,
                             double limit_cycles) {
  const auto time = [&](std::uint64_t count) {
    const std::uint64_t start = ReadFenced();
    repeat(count);
    // A clock may step back.
    return std::max(static_cast<double>(static_cast<std::int64_t>(ReadFenced() - start)), 0.0);
  };
  std::vector<double> empty(15);
  std::generate(empty.begin(), empty.end(), [&] { return time(0); });
  std::sort(empty.begin(), empty.end());
  const double overhead = Quantile(empty, 0.5);

  // Quick work is timed in batches, far longer than a step of the clock. Sizing them warms it up.
  std::uint64_t batch = 1;
  const auto is_short = [&] {
    return std::min(time(batch), time(batch)) - overhead < limit_cycles / 2000;
  };
  if (time(1) < limit_cycles) {
    while (batch < (std::uint64_t{1} << 20) && is_short()) batch *= 2;
  }
  const auto size = static_cast<double>(batch);
  return ProfileTimed(
      [&](std::uint64_t count) { return std::max(time(count * batch) - overhead, 0.0) / size; },
      limit_cycles / size);
}

}  // namespace perftrack::detail
