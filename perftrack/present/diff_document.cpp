// What the table and Markdown differences say.
#include <fmt/format.h>

#include <algorithm>

#include "perftrack/present/document.hpp"
#include "perftrack/present/remarks.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack::present {
namespace {

std::string Relative(const query::Delta& delta) {
  if (delta.count() == 0) return {};
  if (delta.status() != "changed") return std::string(delta.status());
  if (delta.before == 0) return {};
  return fmt::format("{:+.1f}%", text::Percent(static_cast<double>(delta.count()),
                                               static_cast<double>(delta.before)));
}

Trend TrendOf(const query::Delta& delta) {
  const double change =
      delta.nanoseconds() != 0 ? delta.nanoseconds() : static_cast<double>(delta.count());
  return change > 0 ? Trend::kUp : change < 0 ? Trend::kDown : Trend::kNone;
}

void AddDeltas(std::vector<std::string_view> name_titles, std::size_t rows,
               const std::function<query::Delta(std::size_t)>& delta_at, bool with_open,
               Document& document) {
  Table table{
      .columns =
          {{"before", 3}, {"after", 2}, {"change"}, {"%"}, {"time"}, {"kind", 1, Column::kWord}},
      .name_titles = std::move(name_titles),
      .rows = rows,
      .fill = [&](std::size_t i, Row& row) {
        const query::Delta delta = delta_at(i);
        row.cells[0].SetCount(delta.before);
        row.cells[1].SetCount(delta.after);
        row.cells[2].SetCount(delta.count(), true);
        row.cells[3].Set(Relative(delta));
        row.cells[4].Set(delta.nesting_known
                             ? TimeText(delta.kind, delta.nanoseconds(), delta.variance, true)
                             : "");
        row.cells[5].Set(KindName(delta.kind));
        row.names.front() = delta.category;
        if (row.names.size() > 2) row.names[1] = delta.module;
        if (row.names.size() > 1) row.names.back() = delta.key;
        row.trend = TrendOf(delta);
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

  const bool with_open =
      std::any_of(comparison.totals().begin(), comparison.totals().end(),
                  [](const query::Delta& total) { return !total.open_sides().empty(); });
  document.Heading({}, "Categories");
  AddDeltas(
      {"category"}, comparison.totals().size(),
      [&](std::size_t i) { return comparison.totals()[i]; }, with_open, document);

  document.Heading({}, "Keys");
  std::vector<std::string_view> name_titles{"category", "key"};
  if (options.modules == Modules::kSplit) name_titles = {"category", "module", "key"};
  AddDeltas(
      name_titles, comparison.shown(), [&](std::size_t i) { return comparison.Key(i); }, with_open,
      document);
  if (comparison.left_out() != 0)
    document.Note(Counted(comparison.left_out(), "row") + " left out.");
  for (const std::string& line : remarks.footnotes) document.Footnote(line);
}

}  // namespace perftrack::present
