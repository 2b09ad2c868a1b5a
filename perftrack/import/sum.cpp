#include "perftrack/import/sum.hpp"

#include <algorithm>
#include <vector>

#include "perftrack/model/prices.hpp"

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

void Sum::AddAndPrice(const Snapshot& snapshot, const std::string& host) {
  // The DLR's model names the categories that can be measured, without measuring them.
  const CostModel measurable = CostModel::Dlr();
  std::vector<std::string_view> lacking;
  for (const Price& price : measurable.prices()) {
    if (PriceOf(snapshot.origin().prices, price.category) == nullptr &&
        !model::IsMeasuredInPlace(snapshot.records(price.category), snapshot.origin())) {
      lacking.emplace_back(price.category);
    }
  }
  for (const Record& record : snapshot) {
    const bool waits = record.kind == Kind::kEvent &&
                       std::find(lacking.begin(), lacking.end(), record.category) != lacking.end();
    (waits ? unpriced_[host] : builder_).Add(record);
  }
  Add(snapshot.call_tree());
  Add(snapshot.origin());
}

void Sum::Take(Sum& other) {
  const Snapshot priced = other.builder_.Build();
  for (const Record& record : priced) Add(record);
  Add(priced.call_tree());
  Add(priced.origin());
  for (auto& [host, events] : other.unpriced_) unpriced_[host].Add(events.Build());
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
  for (auto& [host, builder] : unpriced_) {
    const Snapshot events = builder.Build();
    builder_.Add(WithCosts(events, CostsFor(events, host)));
  }
  return builder_.Build();
}

}  // namespace perftrack::importing
