// A snapshot as reports divide it: by category and kind, so that kinds never mix.
#ifndef PERFTRACK_QUERY_SECTION_HPP_
#define PERFTRACK_QUERY_SECTION_HPP_

#include <perftrack/tools/query.hpp>

#include "perftrack/model/totals.hpp"

namespace perftrack::query {

struct Section {
  std::string_view category;
  Kind kind = Kind::kEvent;
  std::span<const Record> records;
};

// In the snapshot's order.
std::vector<Section> Sections(const Snapshot& snapshot);

struct Summary : Section {
  model::Totals totals;
};

// By falling time, then by falling count.
std::vector<Summary> SummariesByTime(const Snapshot& snapshot);

// The `top` records that matter most, or all if it is 0: by time, and where that is equal by count.
// They come by falling count, and ties in the snapshot's order. With an order, it is Sort.
std::vector<const Record*> TopRecords(const Section& section, std::size_t top,
                                      std::optional<Order> order = {});

// How many of `size` rows a limit of `top` shows.
inline std::size_t Shown(std::size_t size, std::size_t top) {
  return top == 0 ? size : std::min(size, top);
}

// model::Margin, in whole nanoseconds.
inline Int128 Margin(double variance) {
  return static_cast<Int128>(std::round(model::Margin(variance)));
}
inline Int128 Margin(const Measures& measures) {
  return Margin(static_cast<double>(measures.variance));
}

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_SECTION_HPP_
