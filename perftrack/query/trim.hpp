#ifndef PERFTRACK_QUERY_TRIM_HPP_
#define PERFTRACK_QUERY_TRIM_HPP_

#include <perftrack/tools/query.hpp>

namespace perftrack::query {

// What becomes of the keys beyond the top.
enum class Rest : std::uint8_t {
  kAddUp,  // They add up under "(other)", so that totals stay exact.
  // The same, but timers are left out. Their sum could pass for the longest timer, in a layout
  // that measures the others against that one.
  kDropTimers,
};

// Keeps the `top` keys of each category and kind, in all their parts, and adds a notice of what
// became of the rest. A `top` of 0 keeps all.
Snapshot Trim(const Snapshot& snapshot, std::size_t top, Rest rest, std::optional<Order> order);

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_TRIM_HPP_
