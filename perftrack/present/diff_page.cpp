// What the table and Markdown differences say.
#include <fmt/format.h>

#include "perftrack/present/page.hpp"
#include "perftrack/present/remarks.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack::format {
namespace {

std::string Relative(const Delta& delta) {
  if (delta.count() == 0) return {};
  if (delta.before == 0 || delta.after == 0) return std::string(delta.status());
  return fmt::format("{:+.1f}%", text::Percent(static_cast<double>(delta.count()),
                                               static_cast<double>(delta.before)));
}

Trend TrendOf(const Delta& delta) {
  const double change =
      delta.nanoseconds() != 0 ? delta.nanoseconds() : static_cast<double>(delta.count());
  return change > 0 ? Trend::kUp : change < 0 ? Trend::kDown : Trend::kNone;
}

void AddDeltas(std::vector<std::string_view> name_titles, std::size_t rows,
               const std::function<Delta(std::size_t)>& delta_at, Page& page) {
  page.Add(
      {.columns =
           {{"before", 3}, {"after", 2}, {"change"}, {"%"}, {"time"}, {"kind", 1, Column::kWord}},
       .name_titles = std::move(name_titles),
       .rows = rows,
       .fill = [&](std::size_t i, Row& row) {
         const Delta delta = delta_at(i);
         row.cells[0].SetCount(delta.before);
         row.cells[1].SetCount(delta.after);
         row.cells[2].SetCount(delta.count(), true);
         row.cells[3].Set(Relative(delta));
         row.cells[4].Set(TimeText(delta.kind, delta.nanoseconds(), delta.variance, true));
         row.cells[5].Set(KindName(delta.kind));
         row.names.front() = delta.category;
         if (row.names.size() > 2) row.names[1] = delta.module;
         if (row.names.size() > 1) row.names.back() = delta.key;
         row.trend = TrendOf(delta);
       }});
}

}  // namespace

void WriteDiffPage(const Comparison& comparison, const ReportOptions& options, Page& page) {
  const Remarks remarks = RemarksOn(comparison);
  for (const std::string& notice : remarks.notices) page.Warning(notice);
  if (comparison.shown() == 0) return page.Note("Nothing changed.");

  page.Heading({}, "Categories");
  AddDeltas(
      {"category"}, comparison.totals().size(),
      [&](std::size_t i) { return comparison.totals()[i]; }, page);

  page.Heading({}, "Keys");
  std::vector<std::string_view> name_titles{"category", "key"};
  if (options.modules == Modules::kSplit) name_titles = {"category", "module", "key"};
  AddDeltas(
      name_titles, comparison.shown(), [&](std::size_t i) { return comparison.Key(i); }, page);
  if (comparison.left_out() != 0) page.Note(Counted(comparison.left_out(), "row") + " left out.");
  for (const std::string& costs : remarks.costs) page.Footnote(costs);
}

}  // namespace perftrack::format
