// Finds the size from which binary search beats a linear scan.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <perftrack/perftrack.hpp>
#include <random>

int main() {
  std::minstd_rand random(1);
  std::size_t crossover = 0;
  std::printf("%6s %18s %18s\n", "size", "linear (spread)", "binary (spread)");
  for (std::size_t size = 4; size <= 4096; size *= 2) {
    std::vector<std::size_t> sorted(size);
    std::iota(sorted.begin(), sorted.end(), 0);
    const auto linear = perftrack::Profile(
        [&] { return std::find(sorted.begin(), sorted.end(), random() % size); });
    const auto binary = perftrack::Profile(
        [&] { return std::lower_bound(sorted.begin(), sorted.end(), random() % size); });
    std::printf("%6zu %11.1f (%3.0f%%) %11.1f (%3.0f%%)\n", size, linear.median,
                100 * linear.spread, binary.median, 100 * binary.spread);
    if (binary.median >= linear.median) crossover = size * 2;
  }
  std::printf("\nIn cycles per search. Binary search wins from %zu elements on.\n",
              std::max<std::size_t>(crossover, 4));
}
