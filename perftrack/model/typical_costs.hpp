// Which events get a typical cost, when the user gave none and no scope measured one.
#ifndef PERFTRACK_MODEL_TYPICAL_COSTS_HPP_
#define PERFTRACK_MODEL_TYPICAL_COSTS_HPP_

#include <fmt/format.h>

#include "perftrack/model/prices.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/model/totals.hpp"

namespace perftrack::model {

// Those of `candidates`, which are records of `data`, that are events in a category with neither a
// price nor scopes.
inline std::vector<Record> UnpricedEvents(std::span<const Record> candidates,
                                          const detail::SnapshotData& data) {
  std::vector<Record> events;
  std::copy_if(
      candidates.begin(), candidates.end(), std::back_inserter(events), [&](const Record& event) {
        // Scopes sort last in their category.
        const auto end =
            std::partition_point(data.records.begin(), data.records.end(),
                                 [&](const Record& r) { return r.category <= event.category; });
        return event.kind == Kind::kEvent && !IsScope(end[-1].kind) &&
               PricesOf(data.origin, event.category).empty();
      });
  return events;
}

// Calls `add(record)` with the cost, and no count, of each event that `typical` prices, and adds
// the prices to `origin`. A category that would cost more than the time there was gets a notice
// instead, since its events cannot be of the kind that was measured.
template <class Add>
void PriceWithin(std::span<const Record> events, const CostModel& typical, std::uint64_t cpu_ns,
                 Add add, Origin& origin) {
  for (const Price& price : typical.prices()) {
    Int128 count = 0;
    for (const Record& event : events) count += event.category == price.category ? event.count : 0;
    if (count == 0) continue;
    if (static_cast<double>(count) * static_cast<double>(price.lowest_fs) >
        1e6 * static_cast<double>(cpu_ns)) {
      origin.notices.push_back(
          fmt::format("{} has no cost: a typical one would come to more processor time than the "
                      "program is known to have had. Measure it with a scope, or set its cost.",
                      price.category));
      continue;
    }
    origin.prices.push_back(price);
    for (Record event : events) {
      event.cost_fs = Int128{std::exchange(event.count, 0)} * price.lowest_fs;
      if (event.category == price.category) add(event);
    }
  }
}

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_TYPICAL_COSTS_HPP_
