#include "perftrack/present/document.hpp"

#include "perftrack/present/diff_tables.hpp"
#include "perftrack/present/remarks.hpp"
#include "perftrack/present/report_tables.hpp"
#include "perftrack/present/wording.hpp"

namespace perftrack::present {
namespace {

void Add(const Table& table, Document& document) {
  if (table.rows == 0) return;
  document.Heading(table.category, table.title);
  document.Rows(table);
  for (const std::string& note : table.notes) document.Note(note);
}

}  // namespace

void ComposeReport(const Snapshot& snapshot, const ReportOptions& options, Document& document) {
  const ReportTables tables(snapshot, options);
  const Remarks remarks = tables.remarks();
  for (const std::string& notice : remarks.notices) document.Warning(notice);
  if (tables.summaries().empty()) document.Note(kNothingRecorded);
  if (tables.summaries().size() > 1) Add(tables.Overview(), document);
  for (const query::Summary& summary : tables.summaries()) {
    const Table callers = tables.Callers(summary, *options.top, CallerLimit::kForAllKeys);
    Add(callers, document);
    // The roots of the callers are the keys, and have all the figures that an event has.
    if (callers.rows == 0 || summary.kind != Kind::kEvent) Add(tables.Keys(summary), document);
    Add(tables.Values(summary), document);
    Add(tables.Spread(summary), document);
    Add(tables.Intervals(summary), document);
  }
  for (const Kind kind : {Kind::kTimer, Kind::kSampled}) Add(tables.CallTree(kind), document);
  for (const std::string& line : remarks.footnotes) document.Footnote(line);
}

void ComposeDiff(const query::Comparison& comparison, const ReportOptions& options,
                 Document& document) {
  const Remarks remarks = RemarksOn(comparison);
  for (const std::string& notice : remarks.notices) document.Warning(notice);
  if (comparison.shown() == 0) return document.Note(kNothingChanged);
  const DiffTables tables(comparison, options.by);
  Add(tables.Categories(), document);
  Add(tables.Keys(), document);
  Add(tables.Standouts(comparison.shown()), document);
  for (const std::string& line : remarks.footnotes) document.Footnote(line);
}

}  // namespace perftrack::present
