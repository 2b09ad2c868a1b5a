// What the table and Markdown differences say. A row is about one figure, which its percentage
// and its colour both refer to.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "perftrack/present/document.hpp"
#include "perftrack/present/remarks.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack::present {
namespace {

using query::Delta;

void SetSide(const Delta& delta, const query::Side& side, Figure figure, Cell& cell) {
  if (!delta.Of(side, figure)) return cell.Set("");
  const Int128 amount = side.OrZero(figure);
  const bool at_least = side.lower_bound && figure == Figure::kCount;
  if (!query::IsDuration(delta.kind, figure))
    return at_least ? cell.SetLowerBound(amount) : cell.SetCount(amount);
  const bool estimated = figure == Figure::kTime && delta.kind != Kind::kTimer;
  cell.Set((estimated ? "~" : "") + text::Duration(static_cast<double>(amount)));
}

std::string TimeChange(const Delta& delta, Figure figure) {
  return TimeText(figure == Figure::kTime ? delta.kind : Kind::kTimer,
                  static_cast<double>(delta.Rise(figure)), delta.variance(), true);
}

std::string Relative(const Delta& delta, Figure figure) {
  if (!delta.before.present || !delta.after.present) return std::string(delta.status());
  const auto old = static_cast<double>(delta.before.OrZero(figure));
  if (delta.Rise(figure) == 0 || old == 0 || !delta.after[figure]) return {};
  return fmt::format("{:+.1f}%",
                     text::Percent(static_cast<double>(delta.Rise(figure)), std::abs(old)));
}

void FillRow(const Delta& delta, Figure figure, Row& row) {
  SetSide(delta, delta.before, figure, row.cells[0]);
  SetSide(delta, delta.after, figure, row.cells[1]);
  if (query::IsDuration(delta.kind, figure)) {
    row.cells[2].Set(TimeChange(delta, figure));
  } else {
    row.cells[2].SetCount(delta.Rise(figure), true);
  }
  row.cells[3].Set(Relative(delta, figure));
  row.cells[4].Set(FigureName(figure));
  const bool with_cost = delta.kind == Kind::kEvent && figure == Figure::kCount;
  row.cells[5].Set(with_cost ? TimeChange(delta, Figure::kTime) : "");
  row.cells[6].Set(KindName(delta.kind));
  row.names.front() = delta.category;
  if (row.names.size() > 2) row.names[1] = delta.module;
  if (row.names.size() > 1) row.names.back() = delta.key;
  const int direction = delta.Direction(figure);
  row.trend = direction > 0 ? Trend::kUp : direction < 0 ? Trend::kDown : Trend::kNone;
}

void AddDeltas(std::vector<std::string_view> name_titles, std::size_t deltas,
               const std::function<Delta(std::size_t)>& delta_at, bool with_open,
               Document& document) {
  std::vector<std::pair<std::size_t, Figure>> rows;
  for (std::size_t i = 0; i < deltas; ++i) {
    for (const Figure figure : delta_at(i).ShownFigures()) rows.emplace_back(i, figure);
  }
  Table table{.columns = {{"before", 2},
                          {"after", 1},
                          {"change"},
                          {"%"},
                          {"of", 0, Column::kWord},
                          {"cost", 3},
                          {"kind", 4, Column::kWord}},
              .name_titles = std::move(name_titles),
              .rows = rows.size(),
              .fill = [&](std::size_t i, Row& row) {
                const Delta delta = delta_at(rows[i].first);
                FillRow(delta, rows[i].second, row);
                if (with_open) row.cells.back().Set(delta.open_sides());
              }};
  if (with_open) table.columns.push_back({"open", 0, Column::kWord});
  document.Add(table);
}

}  // namespace

void ComposeDiff(const query::Comparison& comparison, const ReportOptions& options,
                 Document& document) {
  const Remarks remarks = RemarksOn(comparison);
  for (const std::string& notice : remarks.notices) document.Warning(notice);
  if (comparison.shown() == 0) return document.Note("Nothing changed.");

  const std::span<const Delta> totals = comparison.totals();
  const bool with_open = std::any_of(
      totals.begin(), totals.end(), [](const Delta& total) { return !total.open_sides().empty(); });
  document.Heading({}, "Categories");
  AddDeltas(
      {"category"}, totals.size(), [&](std::size_t i) { return totals[i]; }, with_open, document);

  document.Heading({}, "Keys");
  std::vector<std::string_view> name_titles{"category", "key"};
  if (options.by.Has(Split::kModule)) name_titles = {"category", "module", "key"};
  AddDeltas(
      name_titles, comparison.shown(), [&](std::size_t i) { return comparison.Key(i); }, with_open,
      document);
  if (comparison.left_out() != 0) {
    document.Note(Counted(comparison.left_out(), "key") + " left out.");
  }
  if (const auto standouts = comparison.Standouts(comparison.shown()); !standouts.empty()) {
    document.Heading({}, "Of those, the largest relative changes");
    AddDeltas(
        name_titles, standouts.size(), [&](std::size_t i) { return standouts[i]; }, with_open,
        document);
  }
  for (const std::string& line : remarks.footnotes) document.Footnote(line);
}

}  // namespace perftrack::present
