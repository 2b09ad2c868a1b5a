#include "perftrack/query/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/query/parts.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/query/sort.hpp"

namespace perftrack::query {
namespace {

// The size of a change. After Per, that is the change in the ratios.
model::ChangeSize SizeOf(const Delta& delta) {
  const auto change = [&](Figure figure) {
    if (!delta.per) return std::abs(static_cast<double>(delta.Rise(figure)));
    return std::abs(delta.Ratio(delta.after, figure).value_or(0) -
                    delta.Ratio(delta.before, figure).value_or(0));
  };
  return {change(Figure::kTime), std::max(change(Figure::kCount), change(Figure::kSum))};
}

std::array<Snapshot, 2> LineUp(const Snapshot& before, const Snapshot& after, Splits by) {
  const auto [old, now] =
      by.empty() ? std::array{model::OneRecordPerKey(before), model::OneRecordPerKey(after)}
                 : SplitForDiff(before, after, by);
  return model::PriceAlike(old, now);
}

// By what factor a key grew or shrank. Each figure is padded first, so that 10 to 1000 outranks
// 1 to 200, and the jitter of a short timer counts for nothing.
double Factor(model::RecordPair pair) {
  const auto factor = [&](double padding, auto figure) {
    const double a = padding + (pair.before != nullptr ? figure(*pair.before) : 0);
    const double b = padding + (pair.after != nullptr ? figure(*pair.after) : 0);
    return std::max(a, b) / std::min(a, b);
  };
  const double of_count = factor(10, [](const Record& r) { return static_cast<double>(r.count); });
  if (pair.named().kind == Kind::kEvent) return of_count;
  if (pair.named().kind != Kind::kValue) {
    return std::max(of_count, factor(1e-3, [](const Record& r) { return std::abs(r.Seconds()); }));
  }
  return std::max(
      of_count, factor(10, [](const Record& r) {
        const Distribution& values = r.measures->values;
        return std::abs(static_cast<double>(model::HasSum(r) ? values.sum() : values.max()));
      }));
}

// Whether Per divides the figure that this order goes by.
bool IsDivided(Order order) {
  return order == Order::kCount || order == Order::kTime || order == Order::kSum;
}

}  // namespace

Comparison::Comparison(const Snapshot& before, const Snapshot& after, Splits by, std::size_t top,
                       std::optional<Order> order)
    : by_(by),
      sides_(LineUp(before, after, by)),
      divisors_{Divisors(sides_[0]), Divisors(sides_[1])},
      changes_(Rank(top, order)),
      shown_(Shown(changes_.size(), top)),
      totals_(TotalDeltas(sides_[0], sides_[1])) {
  std::stable_sort(totals_.begin(), totals_.end(),
                   [](const Delta& a, const Delta& b) { return SizeOf(a) > SizeOf(b); });
}

Delta Comparison::DeltaOf(model::RecordPair pair) const {
  Delta delta = KeyDelta(pair, by_);
  delta.per = !per().empty();
  if (!delta.per) return delta;
  delta.before.divisor = divisors_[0].For(pair.named());
  delta.after.divisor = divisors_[1].For(pair.named());
  return delta;
}

std::vector<model::RankedPair> Comparison::Rank(std::size_t top, std::optional<Order> order) const {
  const auto size = [&](model::RecordPair pair) -> std::optional<model::ChangeSize> {
    const Delta delta = DeltaOf(pair);
    if (delta.status() == "same") return std::nullopt;
    if (!order) return SizeOf(delta);
    const auto figure = [&](const Record* record, const Side& side) {
      const long double amount = record != nullptr ? SortFigure(*record, *order).value_or(0) : 0;
      return side.divisor != 0 && IsDivided(*order) ? amount / side.divisor : amount;
    };
    const long double change = figure(pair.after, delta.after) - figure(pair.before, delta.before);
    return model::ChangeSize{static_cast<double>(std::abs(change)), SizeOf(delta).amount};
  };
  auto changes = model::RankChanges(sides_[0].records(), sides_[1].records(), by_, top,
                                    order || !per().empty() ? size : model::SizePair());
  if (order == Order::kName) {
    std::sort(changes.begin(), changes.end(), [](model::RecordPair a, model::RecordPair b) {
      return IsBeforeByName(a.named(), b.named());
    });
  }
  return changes;
}

std::vector<Delta> Comparison::Standouts(std::size_t first_rank) const {
  constexpr std::size_t kMost = 10;
  constexpr double kLeastFactor = 1.5;
  // After Per there are none: Factor compares raw figures, which a longer run alone would raise.
  if (!per().empty()) return {};
  std::vector<std::tuple<double, std::size_t, std::size_t>> found;  // The largest sorts first.
  for (std::size_t rank = first_rank; rank < changes_.size(); ++rank) {
    const double factor = Factor(changes_[rank]);
    if (factor >= kLeastFactor) found.emplace_back(-factor, changes_[rank].index, rank);
  }
  const auto end = found.begin() + static_cast<std::ptrdiff_t>(std::min(kMost, found.size()));
  std::partial_sort(found.begin(), end, found.end());
  std::vector<Delta> standouts;
  for (const auto& [factor, index, rank] : std::span(found.begin(), end)) {
    standouts.push_back(Key(rank));
  }
  return standouts;
}

}  // namespace perftrack::query
