#include "perftrack/import/sum.hpp"

#include <algorithm>
#include <vector>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/typical_costs.hpp"

namespace perftrack::importing {
namespace {

const Price* PriceOf(std::span<const Price> prices, std::string_view category) {
  const auto found = std::find_if(prices.begin(), prices.end(),
                                  [&](const Price& price) { return price.category == category; });
  return found == prices.end() ? nullptr : &*found;
}

}  // namespace

void Sum::Add(const Origin& origin) {
  builder_.Add(origin);
  for (const Price& price : origin.prices) {
    if (price.source != CostSource::kMeasured || price.host.empty()) continue;
    auto& lowest = measured_.try_emplace({price.host, price.category}, UINT64_MAX).first->second;
    lowest = std::min(lowest, price.lowest_fs);
  }
}

void Sum::AddMeasured(std::string_view category, std::string_view key, Kind kind,
                      Distribution values) {
  const auto measures = std::make_shared<Measures>(Measures{.values = std::move(values)});
  if (kind == Kind::kTimer) {
    measures->cycles = measures->values.sum();
    measures->unknown_nesting = measures->values.count();
    if (!std::exchange(has_nanosecond_clock_, true)) {
      Add(Origin{.slowest_clock = 1e9, .fastest_clock = 1e9});
    }
  }
  Add(Record{category, key, measures->values.count(), kind, {}, measures});
}

void Sum::AddNotAdditive(std::string_view category, std::string_view key, std::int64_t value) {
  const auto measures = std::make_shared<Measures>(Measures{.not_additive = 1});
  measures->values.Add(value);
  Add(Record{category, key, 1, Kind::kValue, {}, measures});
}

void Sum::AddAndPrice(const Snapshot& snapshot, const std::string& host) {
  const detail::SnapshotData& data = *snapshot.data();
  // Older files do not say which events came through perftrack::Categories, so there the name
  // decides. The DLR's model has the names.
  const bool by_name = data.most_cpu_ns == 0;
  const CostModel measurable = CostModel::Dlr();
  Unpriced& unpriced = unpriced_[host];
  for (const Record& event :
       model::UnpricedEvents(by_name ? data.records : data.built_in_events, data)) {
    if (PriceOf(measurable.prices(), event.category) != nullptr) unpriced.events.Add(event);
  }
  model::AddTo(unpriced.cpu_ns, by_name ? UINT64_MAX : data.most_cpu_ns);
  for (const Record& record : snapshot) Add(record);
  Add(snapshot.call_tree());
  Add(snapshot.origin());
}

void Sum::Take(Sum& other) {
  const Snapshot priced = other.builder_.Build();
  for (const Record& record : priced) Add(record);
  Add(priced.call_tree());
  Add(priced.origin());
  for (auto& [host, unpriced] : other.unpriced_) {
    unpriced_[host].events.Add(unpriced.events.Build());
    model::AddTo(unpriced_[host].cpu_ns, unpriced.cpu_ns);
  }
  other = {};
}

CostModel Sum::CostsFor(const Snapshot& events, const std::string& host) const {
  CostModel costs;
  for (const std::string_view category : events.categories()) {
    if (const auto found = measured_.find({host, std::string(category)});
        found != measured_.end()) {
      costs.Set(category, Femtoseconds(found->second), CostSource::kSameHost, host);
      continue;
    }
    const CostModel here = CostModel::Measured();
    if (const Price* price = PriceOf(here.prices(), category)) {
      costs.Set(category, Femtoseconds(price->lowest_fs), CostSource::kReader, price->host);
    }
  }
  return costs;
}

Snapshot Sum::Finish() {
  for (auto& [host, unpriced] : unpriced_) {
    const Snapshot events = unpriced.events.Build();
    Origin prices;
    model::PriceWithin(
        events.records(), CostsFor(events, host), unpriced.cpu_ns,
        [&](const Record& cost) { builder_.Add(cost); }, prices);
    builder_.Add(prices);
  }
  return builder_.Build();
}

}  // namespace perftrack::importing
