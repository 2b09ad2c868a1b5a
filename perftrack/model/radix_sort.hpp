#ifndef PERFTRACK_MODEL_RADIX_SORT_HPP_
#define PERFTRACK_MODEL_RADIX_SORT_HPP_

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "perftrack/os/memory.hpp"

namespace perftrack::model {

// Sorts by the 64-bit `number(row)` in linear time. Unlike Boost's radix sort it is stable, which
// keeps the many rows with equal counts in key order without comparing their keys.
template <class Row, class Number>
void StableSortBy(std::vector<Row>& rows, Number number) {
  constexpr int kDigitBits = 11;
  constexpr std::size_t kDigits = std::size_t{1} << kDigitBits;
  if (rows.size() < kDigits) {
    return std::stable_sort(rows.begin(), rows.end(),
                            [&](const Row& a, const Row& b) { return number(a) < number(b); });
  }
  std::uint64_t differing = 0;
  for (const Row& row : rows) differing |= number(row) ^ number(rows.front());
  std::vector<Row> sorted;
  os::ReserveDense(sorted, rows.size());
  sorted.resize(rows.size());
  for (int shift = 0; shift < 64 && differing >> shift != 0; shift += kDigitBits) {
    const auto digit = [&](const Row& row) { return number(row) >> shift & (kDigits - 1); };
    std::vector<std::size_t> places(kDigits);
    for (const Row& row : rows) ++places[digit(row)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
    for (const Row& row : rows) sorted[places[digit(row)]++] = row;
    rows.swap(sorted);
  }
}

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_RADIX_SORT_HPP_
