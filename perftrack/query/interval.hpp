// The part of a record in a series.
#ifndef PERFTRACK_QUERY_INTERVAL_HPP_
#define PERFTRACK_QUERY_INTERVAL_HPP_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace perftrack::query {

// Milliseconds from the start of the run. It is never empty.
struct Interval {
  // Unset for a record that is in no series.
  static std::optional<Interval> Parse(std::string_view part);

  // In seconds, such as "0.100-0.200".
  std::string Text() const;

  double PerSecond(std::uint64_t count) const {
    return static_cast<double>(count) * 1000 / static_cast<double>(end_ms - start_ms);
  }

  std::int64_t start_ms = 0;
  std::int64_t end_ms = 0;
};

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_INTERVAL_HPP_
