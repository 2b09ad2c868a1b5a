#include <algorithm>
#include <map>
#include <perftrack/diff.hpp>

#include "perftrack/model/changes.hpp"
#include "perftrack/model/prices.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/model/totals.hpp"

namespace perftrack {
namespace {

std::int64_t Subtract(std::uint64_t after, std::uint64_t before) {
  return static_cast<std::int64_t>(
      std::clamp<Int128>(Int128{after} - Int128{before}, INT64_MIN, INT64_MAX));
}

// The change in the first kind that either side has, so that kinds never mix.
template <class CountOf>
std::int64_t ChangeIn(const Snapshot& before, const Snapshot& after, CountOf count) {
  for (const Kind kind : kKinds) {
    const std::uint64_t old_count = count(before, kind);
    const std::uint64_t new_count = count(after, kind);
    if (old_count != 0 || new_count != 0) return Subtract(new_count, old_count);
  }
  return 0;
}

// One price for each category, the later side's if it has one. Typical prices vary from run to
// run, often by more than the counts do, and that is no change in the program. A side that measured
// a category in place keeps those times, unless the price is the user's.
class CommonCosts {
 public:
  CommonCosts(const Snapshot& before, const Snapshot& after) {
    Adopt(before);
    Adopt(after);
  }

  Snapshot Apply(const Snapshot& side) const {
    if (means_.prices().empty()) return side;
    return model::Edited(side, [&](detail::SnapshotData& data) {
      model::ApplyCosts(data, means_);
      // The reader is told of the prices behind each mean, and not of the mean.
      Origin stated;
      for (const Price& mean : means_.prices()) {
        if (model::BasisOf(mean.source) == model::Basis::kTypical &&
            model::IsMeasuredInPlace(side.records(mean.category), side.origin())) {
          continue;
        }
        std::erase_if(data.origin.prices,
                      [&](const Price& price) { return price.category == mean.category; });
        const std::span<const Price> sources = sources_.at(mean.category);
        stated.prices.insert(stated.prices.end(), sources.begin(), sources.end());
      }
      model::AddTo(data.origin, stated);
    });
  }

 private:
  void Adopt(const Snapshot& side) {
    const Origin& origin = side.origin();
    for (const std::string_view category : side.categories()) {
      const model::Totals events = model::AddUp(side.records(category, Kind::kEvent));
      const std::span<const Price> prices = model::PricesOf(origin, category);
      if (events.count == 0 || (events.cost_fs == 0 && prices.empty()) ||
          model::HasPrice(origin, category, model::Basis::kInPlace)) {
        continue;
      }
      const double mean = events.nanoseconds() / 1e9 / static_cast<double>(events.count);
      const bool given = model::HasPrice(origin, category, model::Basis::kGiven);
      means_.Set(category,
                 std::chrono::duration<double>(std::clamp(mean, 0.0, model::kDearestSeconds)),
                 given ? CostSource::kSet : CostSource::kMeasured);
      sources_[category] = prices;
    }
  }

  CostModel means_;
  std::map<std::string_view, std::span<const Price>> sources_;  // The prices behind each mean.
};

}  // namespace

std::array<Snapshot, 2> model::PriceAlike(const Snapshot& before, const Snapshot& after) {
  const CommonCosts costs(before, after);
  return {costs.Apply(before), costs.Apply(after)};
}

Difference::Difference(const Snapshot& before, const Snapshot& after, Splits by) {
  const auto sides = model::PriceAlike(before.By(by), after.By(by));
  before_ = sides[0];
  after_ = sides[1];
  const auto pairs = model::RankChanges(before_.records(), after_.records(), by, 0);
  changes_.reserve(pairs.size());
  const Record absent;
  for (const model::RecordPair& pair : pairs) {
    const Record& a = pair.before != nullptr ? *pair.before : absent;
    const Record& b = pair.after != nullptr ? *pair.after : absent;
    const Record& named = pair.named();
    changes_.push_back({named.category, named.key, named.kind, named.module, a.count, b.count,
                        a.Seconds(), b.Seconds(), pair.before, pair.after, named.context});
  }
}

std::int64_t Difference::Count(CategoryName category, std::string_view key) const {
  return ChangeIn(before_, after_,
                  [&](const Snapshot& side, Kind kind) { return side.Count(category, key, kind); });
}

std::int64_t Difference::Total(CategoryName category) const {
  return ChangeIn(before_, after_,
                  [&](const Snapshot& side, Kind kind) { return side.Total(category, kind); });
}

}  // namespace perftrack
