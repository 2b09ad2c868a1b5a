#include "perftrack/query/delta.hpp"

#include <map>
#include <utility>

#include "perftrack/query/section.hpp"

namespace perftrack::query {
namespace {

std::string_view WhichSides(bool before, bool after) {
  if (!before) return after ? "after" : "";
  return after ? "both" : "before";
}

void ReadKey(const Record* record, Side& side) {
  if (record == nullptr) return;
  side.present = true;
  side.lower_bound = record->lower_bound;
  for (const Figure figure : kFigures) {
    if (record->measures || AddsUp(figure)) side[figure] = FigureOf(*record, figure);
  }
  if (!record->measures) return;
  side.open = record->measures->open;
  side.variance = static_cast<double>(record->measures->variance);
}

void ReadTotals(Kind kind, const model::Totals& totals, Side& side) {
  side.present = true;
  side.open = totals.open;
  side.variance = totals.variance;
  side[Figure::kCount] = totals.count;
  if (totals.has_sum) side[Figure::kSum] = totals.sum;
  if (totals.cost_fs != 0) side[Figure::kTime] = model::WholeNanoseconds(totals.cost_fs);
  if (kind == Kind::kTimer || totals.observed()) {
    side[Figure::kTime] = totals.self_ns;
  }
}

}  // namespace

Int128 Delta::Rise(Figure figure) const {
  Int128 rise = after.OrZero(figure);
  model::AddTo(rise, -std::max(before.OrZero(figure), -model::kInt128Max));
  return rise;
}

Int128 Delta::Margin(Figure figure) const {
  if (figure == Figure::kTime) return query::Margin(variance());
  if (figure != Figure::kP50 && figure != Figure::kP99) return 0;
  // A percentile may lie anywhere in its bucket.
  const auto error = [&](const Side& side) {
    const auto bucket = Distribution::BucketOf(static_cast<std::int64_t>(side.OrZero(figure)));
    return bucket.low == bucket.high ? 0 : (Int128{bucket.high} - bucket.low + 2) / 2;
  };
  return error(before) + error(after);
}

Int128 Times(Int128 figure, std::uint64_t factor) {
  Int128 product = 0;
  if (!__builtin_mul_overflow(figure, factor, &product)) return product;
  return figure < 0 ? -model::kInt128Max : model::kInt128Max;
}

std::optional<double> Delta::Ratio(const Side& side, Figure figure) const {
  const std::optional<Int128> amount = Of(side, figure);
  if (!per || !AddsUp(figure) || !amount || side.divisor == 0) return std::nullopt;
  return static_cast<double>(*amount) / static_cast<double>(side.divisor);
}

Delta Delta::CrossMultiplied() const {
  Delta whole = *this;
  if (!std::exchange(whole.per, false) || before.divisor == 0 || after.divisor == 0) return whole;
  for (const auto& [side, factor] :
       {std::pair(&whole.before, after.divisor), std::pair(&whole.after, before.divisor)}) {
    for (const Figure figure : kFigures) {
      if (AddsUp(figure) && (*side)[figure]) (*side)[figure] = Times(side->OrZero(figure), factor);
    }
    side->variance *= static_cast<double>(factor) * static_cast<double>(factor);
  }
  return whole;
}

int Delta::Direction(Figure figure) const {
  if (per) return CrossMultiplied().Direction(figure);
  const Int128 rise = Rise(figure);
  if (rise == 0) return 0;
  const Int128 margin = Margin(figure);
  return rise > margin ? 1 : rise < -margin ? -1 : 0;
}

std::string_view Delta::status() const {
  if (!before.present) return "new";
  if (!after.present) return "vanished";
  return before.figures == after.figures && before.divisor == after.divisor ? "same" : "changed";
}

std::string_view Delta::open_sides() const { return WhichSides(before.open != 0, after.open != 0); }

std::string_view Delta::lower_bound_sides() const {
  return WhichSides(before.lower_bound, after.lower_bound);
}

boost::container::static_vector<Figure, std::size(kFigures)> Delta::ShownFigures() const {
  const Figure main = Has(Figure::kSum)                            ? Figure::kSum
                      : kind == Kind::kValue && Has(Figure::kMax)  ? Figure::kMax
                      : model::IsScope(kind) && Has(Figure::kTime) ? Figure::kTime
                                                                   : Figure::kCount;
  decltype(ShownFigures()) shown;
  if (Rise(main) != 0) shown.push_back(main);
  for (const Figure figure : kFigures) {
    if (figure == main || Rise(figure) == 0) continue;
    // An event's cost follows its count, and a timer's percentiles differ in every run.
    const bool matters = figure == Figure::kCount || kind == Kind::kValue || shown.empty();
    if (matters && (AddsUp(figure) || (before[figure] && after[figure]))) shown.push_back(figure);
  }
  if (shown.empty()) shown.push_back(main);
  return shown;
}

Delta KeyDelta(model::RecordPair pair, Splits by) {
  const Record& named = pair.named();
  Delta delta{named.category, named.key, by.empty() ? "" : named.module, named.kind};
  if (!by.empty()) delta.context = named.context;
  ReadKey(pair.before, delta.before);
  ReadKey(pair.after, delta.after);
  return delta;
}

std::vector<Delta> TotalDeltas(const Snapshot& before, const Snapshot& after) {
  struct Sum {
    Delta delta;
    bool nesting_known = true;
  };
  std::map<std::pair<std::string_view, Kind>, Sum> sums;
  const auto add = [&](const Snapshot& snapshot, Side Delta::*side) {
    for (const Section& section : Sections(snapshot)) {
      const model::Totals totals = model::AddUp(section.records);
      Sum& sum = sums[{section.category, section.kind}];
      sum.delta.category = section.category;
      sum.delta.kind = section.kind;
      sum.nesting_known &= totals.nesting_known;
      ReadTotals(section.kind, totals, sum.delta.*side);
    }
  };
  add(before, &Delta::before);
  add(after, &Delta::after);
  const Divisors old_divisors(before);
  const Divisors new_divisors(after);
  std::vector<Delta> deltas;
  for (auto& [name, sum] : sums) {
    if (old_divisors && new_divisors) {
      sum.delta.per = true;
      sum.delta.before.divisor = old_divisors.total();
      sum.delta.after.divisor = new_divisors.total();
    }
    if (!sum.nesting_known) {
      sum.delta.before[Figure::kTime].reset();
      sum.delta.after[Figure::kTime].reset();
    }
    deltas.push_back(sum.delta);
  }
  return deltas;
}

}  // namespace perftrack::query
