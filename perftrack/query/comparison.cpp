#include "perftrack/query/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/query/section.hpp"

namespace perftrack::query {
namespace {

model::ChangeSize SizeOf(const Delta& delta) {
  return model::SizeOfChange(static_cast<double>(delta.Rise(Figure::kTime)),
                             delta.Rise(Figure::kCount),
                             static_cast<double>(delta.Rise(Figure::kSum)));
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
  return std::max(of_count, factor(10, [](const Record& r) {
                    return std::abs(static_cast<double>(r.measures->values.sum()));
                  }));
}

}  // namespace

Comparison::Comparison(const Snapshot& before, const Snapshot& after, Modules modules,
                       std::size_t top)
    : modules_(modules),
      sides_(modules == Modules::kSplit ? model::PriceAlike(before, after)
                                        : model::PriceAlike(model::OneRecordPerKey(before),
                                                            model::OneRecordPerKey(after))),
      changes_(model::RankChanges(sides_[0].records(), sides_[1].records(), modules, top)),
      shown_(Shown(changes_.size(), top)),
      totals_(TotalDeltas(sides_[0], sides_[1])) {
  std::stable_sort(totals_.begin(), totals_.end(),
                   [](const Delta& a, const Delta& b) { return SizeOf(a) > SizeOf(b); });
}

std::vector<Delta> Comparison::Standouts(std::size_t first_rank) const {
  constexpr std::size_t kMost = 10;
  constexpr double kLeastFactor = 1.5;
  std::vector<std::tuple<double, std::size_t, std::size_t>> found;  // The largest sorts first.
  for (std::size_t rank = first_rank; rank < changes_.size(); ++rank) {
    const double factor = Factor(changes_[rank]);
    if (factor >= kLeastFactor) found.emplace_back(-factor, changes_[rank].place, rank);
  }
  const auto end = found.begin() + static_cast<std::ptrdiff_t>(std::min(kMost, found.size()));
  std::partial_sort(found.begin(), end, found.end());
  std::vector<Delta> standouts;
  for (const auto& [factor, place, rank] : std::span(found.begin(), end)) {
    standouts.push_back(Key(rank));
  }
  return standouts;
}

}  // namespace perftrack::query
