#include "perftrack/present/diff_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "perftrack/present/wording.hpp"
#include "perftrack/query/parts.hpp"
#include "perftrack/text/name.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack::present {
namespace {

using query::Delta;

// Only a total time can be an estimate.
Kind KindOfTime(const Delta& delta, Figure figure) {
  return figure == Figure::kTime ? delta.kind : Kind::kTimer;
}

void SetSide(const Delta& delta, const query::Side& side, Figure figure, Cell& cell) {
  if (!delta.Of(side, figure)) return cell.Set("");
  const Int128 amount = side.OrZero(figure);
  const bool at_least = side.lower_bound && figure == Figure::kCount;
  if (!query::IsDuration(delta.kind, figure))
    return at_least ? cell.SetLowerBound(amount) : cell.SetCount(amount);
  const auto time = static_cast<double>(amount);
  cell.Set(PlainTime(KindOfTime(delta, figure), time), time);
}

void SetRatio(const Delta& delta, const query::Side& side, Figure figure, Cell& cell) {
  const std::optional<double> ratio = delta.Ratio(side, figure);
  if (!ratio) return cell.Set("");
  if (figure == Figure::kTime) return cell.Set(TimeRatioText(delta.kind, *ratio), *ratio);
  cell.Set((side.lower_bound && figure == Figure::kCount ? ">=" : "") + RatioText(*ratio), *ratio);
}

void SetChange(const Delta& delta, Figure figure, Cell& cell) {
  if (!query::IsDuration(delta.kind, figure)) return cell.SetCount(delta.Rise(figure), true);
  const auto rise = static_cast<double>(delta.Rise(figure));
  cell.Set(TimeText(KindOfTime(delta, figure), rise, delta.variance(), true), rise);
}

// Whether the figure is compared as a ratio that one side does not have.
bool LacksDivisor(const Delta& delta, Figure figure) {
  return delta.per && query::AddsUp(figure) && delta.before.present && delta.after.present &&
         (delta.before.divisor == 0 || delta.after.divisor == 0);
}

// False for a sampled scope that one side only counted, and for a count that is a lower bound.
bool IsKnownOnBothSides(const Delta& delta, Figure figure) {
  if (!delta.before.present || !delta.after.present) return true;
  if (figure == Figure::kCount) return delta.lower_bound_sides().empty();
  return delta.kind != Kind::kSampled || (delta.before[figure] && delta.after[figure]);
}

void SetRelative(const Delta& delta, Figure figure, Cell& cell) {
  if (!delta.before.present) return cell.Set(delta.status(), std::numeric_limits<double>::max());
  if (!delta.after.present) return cell.Set(delta.status(), -100);
  const auto old = static_cast<double>(delta.before.OrZero(figure));
  if (delta.Rise(figure) == 0 || old == 0 || !delta.after[figure]) return cell.Set("");
  const double percent = text::Percent(static_cast<double>(delta.Rise(figure)), std::abs(old));
  cell.Set(fmt::format("{:+.1f}%", percent), percent);
}

void FillFigures(const Delta& delta, Figure figure, Row& row) {
  auto cell = row.cells.begin();
  SetSide(delta, delta.before, figure, *cell++);
  SetSide(delta, delta.after, figure, *cell++);
  const bool both_known = IsKnownOnBothSides(delta, figure);
  both_known ? SetChange(delta, figure, *cell++) : cell++->Set("");
  if (delta.per) {
    SetRatio(delta, delta.before, figure, *cell++);
    SetRatio(delta, delta.after, figure, *cell++);
  }
  const bool comparable = both_known && !LacksDivisor(delta, figure);
  comparable ? SetRelative(delta.CrossMultiplied(), figure, *cell++) : cell++->Set("");
  cell++->Set(FigureName(figure));
  const bool with_cost = both_known && delta.kind == Kind::kEvent && figure == Figure::kCount;
  with_cost ? SetChange(delta, Figure::kTime, *cell++) : cell++->Set("");
  cell++->Set(KindName(delta.kind));
  if (cell != row.cells.end()) cell->Set(delta.open_sides());
  const int direction = comparable ? delta.Direction(figure) : 0;
  row.trend = direction > 0 ? Trend::kUp : direction < 0 ? Trend::kDown : Trend::kNone;
}

}  // namespace

Table DiffTables::Changes(std::string title, bool of_keys, std::size_t deltas,
                          const DeltaAt& delta_at) const {
  std::vector<std::pair<std::size_t, Figure>> rows;
  for (std::size_t i = 0; i < deltas; ++i) {
    for (const Figure figure : delta_at(i).CrossMultiplied().ShownFigures()) {
      rows.emplace_back(i, figure);
    }
  }
  Table table{.title = std::move(title), .name_titles = {"category"}, .rows = rows.size()};
  if (comparison_.per().empty()) {
    table.columns = {{"before", 2}, {"after", 1}, {"change"}};
  } else {
    table.title += ", with ratios per " + text::ShowName(comparison_.per());
    table.columns = {{"before", 2}, {"after", 1}, {"change", 3}, {"old ratio"}, {"new ratio"}};
  }
  table.columns.insert(table.columns.end(),
                       {{"%"}, {"of", 0, Column::kWord}, {"cost", 4}, {"kind", 5, Column::kWord}});
  const std::span<const Delta> totals = comparison_.totals();
  if (std::any_of(totals.begin(), totals.end(),
                  [](const Delta& total) { return !total.open_sides().empty(); })) {
    table.columns.push_back({"open", 0, Column::kWord});
  }

  // A stack is long, so it comes last, where it moves nothing else.
  const std::vector<Split> splits = by_.Without({Split::kStack}).List();
  const bool with_stack = by_.Has(Split::kStack);
  if (of_keys) {
    for (const Split split : splits) table.name_titles.push_back(SplitName(split));
    table.name_titles.emplace_back("key");
    if (with_stack) table.name_titles.push_back(SplitName(Split::kStack));
  }
  table.fill = [=, rows = std::move(rows), stack = std::string()](std::size_t i, Row& row) mutable {
    const Delta delta = delta_at(rows[i].first);
    FillFigures(delta, rows[i].second, row);
    auto name = row.names.begin();
    *name++ = delta.category;
    if (!of_keys) return;
    for (const Split split : splits) *name++ = PartOf(delta, split);
    *name++ = delta.key;
    if (!with_stack) return;
    stack = query::PartText(Split::kStack, PartOf(delta, Split::kStack));
    *name = stack;
  };
  return table;
}

Table DiffTables::Categories() const {
  const std::span<const Delta> totals = comparison_.totals();
  return Changes("Categories", false, totals.size(), [totals](std::size_t i) { return totals[i]; });
}

Table DiffTables::Keys() const {
  Table table = Changes("Keys", true, comparison_.shown(),
                        [&comparison = comparison_](std::size_t i) { return comparison.Key(i); });
  if (comparison_.left_out() != 0) {
    table.notes = {Counted(comparison_.left_out(), "key") + " left out."};
  }
  return table;
}

Table DiffTables::Standouts(std::size_t first_rank) const {
  const std::vector<Delta> standouts = comparison_.Standouts(first_rank);
  return Changes(first_rank == comparison_.shown() ? "Of those, the largest relative changes"
                                                   : "The largest relative changes of smaller keys",
                 true, standouts.size(), [standouts](std::size_t i) { return standouts[i]; });
}

}  // namespace perftrack::present
