// One offline page. This writes its data, as html/data.d.ts describes it; the script draws that.
#include <fmt/ranges.h>

#include <set>

#include "perftrack/export/html_page.hpp"
#include "perftrack/export/html_table.hpp"
#include "perftrack/export/output_format.hpp"
#include "perftrack/present/diff_tables.hpp"
#include "perftrack/present/report_tables.hpp"
#include "perftrack/present/wording.hpp"
#include "perftrack/text/json_list.hpp"

namespace perftrack::exporting {
namespace {

using text::Output;
using text::WriteJsonList;

// How many callers of a key, or changes, the page opens on.
constexpr std::size_t kFirstRows = 20;

void WriteTable(Output& out, std::string_view name, const present::Table& table,
                const PageExtras& extras = {}) {
  out.Print(",\n\"{}\":", name);
  WritePageTable(out, table, extras);
}

void WriteLines(Output& out, std::string_view name, std::span<const std::string> lines) {
  WriteJsonList(out, name, lines, [&](const std::string& line) { WritePageString(out, line); });
}

// What a snapshot is of: its commands, or else the inputs that it was read from.
void WriteSource(Output& out, std::string_view side, const Origin& origin,
                 std::span<const std::string> inputs) {
  std::vector<std::string> names;
  std::set<std::string> hosts;
  for (const Process& process : origin.processes) {
    if (process.runs == 0) continue;
    const std::string command = text::Escape(fmt::format("{}", fmt::join(process.command, " ")));
    if (!command.empty() && (names.empty() || names.back() != command)) names.push_back(command);
    if (!process.host.empty()) hosts.insert(text::Escape(process.host));
  }
  std::vector<std::string> files;
  for (const std::string& input : inputs) {
    files.push_back(input == "-" ? "standard input" : text::Escape(input));
  }

  std::vector<std::string> facts;
  if (names.empty()) {
    names = files;
  } else if (!files.empty()) {
    facts.push_back("from " + (files.size() > 3 ? present::Counted(files.size(), "input")
                                                : fmt::format("{}", fmt::join(files, ", "))));
  }
  if (!hosts.empty()) {
    facts.push_back("on " +
                    (hosts.size() > 1 ? present::Counted(hosts.size(), "host") : *hosts.begin()));
  }
  if (std::string wall = present::WallTimeText(origin); !wall.empty()) facts.push_back(wall);
  out.Print(R"({{"side":"{}")", side);
  WriteLines(out, "names", names);
  WriteLines(out, "facts", facts);
  out.Write('}');
}

void BeginPage(Output& out, std::string_view type, const present::Remarks& remarks,
               std::string_view verdict) {
  out.Write(kHtmlBeforeData);
  out.Print(R"({{"type":"{}","verdict":"{}")", type, verdict);
  WriteLines(out, "notices", remarks.notices);
  WriteLines(out, "footnotes", remarks.footnotes);
}

void EndPage(Output& out) {
  out.Write('}');
  out.Write(kHtmlAfterData);
  out.Finish();
}

void WriteSection(Output& out, const present::ReportTables& tables, const query::Summary& summary,
                  const query::Timeline* series) {
  out.Write(R"({"category":)");
  WritePageName(out, summary.category);
  out.Print(R"(,"kind":"{}")", KindName(summary.kind));
  WriteTable(out, "keys", tables.Keys(summary), {.plots = true, .series = series});
  WriteTable(out, "callers",
             tables.Callers(summary, kFirstRows, present::CallerLimit::kForEachKey));
  WriteTable(out, "spread", tables.Spread(summary));
  WriteTable(out, "intervals", tables.Intervals(summary));
  WriteJsonList(out, "stacks", tables.Stacks(summary),
                [&](const present::Table& table) { WritePageTable(out, table); });
  out.Write('}');
}

void WriteReportData(const Snapshot& snapshot, std::ostream& stream, const ReportOptions& options) {
  // The snapshot has been trimmed to the top keys already.
  ReportOptions all_rows = options;
  all_rows.top = 0;
  const present::ReportTables tables(snapshot, all_rows);
  const query::Timeline* series = tables.timeline().empty() ? nullptr : &tables.timeline();

  Output out(stream);
  BeginPage(out, "report", tables.remarks(),
            tables.summaries().empty() ? present::kNothingRecorded : "");
  out.Write(R"(,"sources":[)");
  WriteSource(out, "", snapshot.origin(), options.inputs);
  out.Write(']');
  WriteJsonList(out, "intervals", tables.timeline().intervals(), [&](const query::Interval& span) {
    out.Print("[{},{}]", span.start_ms, span.end_ms);
  });
  WriteTable(out, "overview", tables.Overview(),
             {.series = series, .keys = present::Amounts::kSeveralKeys});
  WriteJsonList(out, "sections", tables.summaries(),
                [&](const query::Summary& summary) { WriteSection(out, tables, summary, series); });
  WriteTable(out, "tree", tables.CallTree(Kind::kTimer));
  WriteTable(out, "sampledTree", tables.CallTree(Kind::kSampled));
  EndPage(out);
}

void WriteDiffData(const query::Comparison& comparison, std::ostream& stream,
                   const ReportOptions& options) {
  Output out(stream);
  BeginPage(out, "diff", present::RemarksOn(comparison),
            comparison.shown() == 0 ? present::kNothingChanged : "");
  const std::span<const std::string> inputs = options.inputs;
  const std::size_t each = inputs.size() == 2 ? 1 : 0;
  out.Write(R"(,"sources":[)");
  WriteSource(out, "Before", comparison.before().origin(), inputs.first(each));
  out.Write(',');
  WriteSource(out, "After", comparison.after().origin(), inputs.last(each));
  out.Write(']');
  const present::DiffTables tables(comparison, options.by);
  WriteTable(out, "totals", tables.Categories());
  WriteTable(out, "changes", tables.Keys());
  WriteTable(out, "standouts", tables.Standouts(std::min(comparison.shown(), kFirstRows)));
  EndPage(out);
}

}  // namespace

extern const OutputFormat kHtml{.report = WriteReportData,
                                .diff = WriteDiffData,
                                .splits = SplitUse::kAsAskedWithSeries,
                                .has_rows = true};

}  // namespace perftrack::exporting
