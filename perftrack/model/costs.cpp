#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <perftrack/costs.hpp>

#include "perftrack/model/prices.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/text/escape.hpp"

namespace perftrack {

CostModel CostModel::Dlr() {
  using Seconds = std::chrono::duration<double>;
  return CostModel()
      .Set(Categories::Exceptions, Seconds(2.5365656e-5), CostSource::kDlr)
      .Set(Categories::Fields, Seconds(1.8080093e-6), CostSource::kDlr)
      .Set(Categories::Methods, Seconds(5.1442355e-6), CostSource::kDlr);
}

CostModel& CostModel::Set(CategoryName category, std::chrono::duration<double> per_event,
                          CostSource source, std::string_view host) & {
  const std::string_view name = model::View(category);
  const double seconds = per_event.count();
  if (!(seconds >= 0 && seconds <= model::kDearestSeconds)) {
    throw Error(fmt::format("the cost of {} is {} seconds, but must be from 0 to {}",
                            text::Escape(name), seconds, model::kDearestSeconds));
  }
  const auto fs = static_cast<std::uint64_t>(std::llround(seconds * 1e15));
  auto found = std::partition_point(prices_.begin(), prices_.end(),
                                    [&](const Price& price) { return price.category < name; });
  if (found == prices_.end() || found->category != name) found = prices_.emplace(found);
  *found = {std::string(name), source, std::string(host), fs, fs};
  return *this;
}

void model::ApplyCosts(detail::SnapshotData& data, const CostModel& costs) {
  Origin used;
  for (const Price& price : costs.prices()) {
    const auto first =
        std::partition_point(data.records.begin(), data.records.end(),
                             [&](const Record& r) { return r.category < price.category; });
    const std::span<Record> category(
        first, std::partition_point(first, data.records.end(),
                                    [&](const Record& r) { return r.category == price.category; }));
    const Basis basis = BasisOf(price.source);
    if (basis == Basis::kTypical && IsMeasuredInPlace(category, data.origin)) continue;
    bool applies = false;
    for (Record& record : category) {
      // A scope may stand for an event, so the user's price goes for its calls too.
      if (record.kind == Kind::kEvent || (IsScope(record.kind) && basis == Basis::kGiven)) {
        record.cost_fs = Int128{record.count} * price.lowest_fs;
        applies = true;
      }
    }
    if (!applies) continue;
    std::erase_if(data.origin.prices,
                  [&](const Price& old) { return old.category == price.category; });
    used.prices.push_back(price);
  }
  AddTo(data.origin, used);
}

Snapshot WithCosts(const Snapshot& snapshot, const CostModel& costs) {
  if (costs.prices().empty()) return snapshot;
  return model::Edited(snapshot,
                       [&](detail::SnapshotData& data) { model::ApplyCosts(data, costs); });
}

}  // namespace perftrack
