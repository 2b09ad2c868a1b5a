// What the table and Markdown reports say.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "perftrack/present/document.hpp"
#include "perftrack/present/remarks.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/query/timer_tree.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack::present {
namespace {

template <class Integer>
double Real(Integer number) {
  return static_cast<double>(number);
}

void AddOverview(std::span<const query::Summary> summaries, Document& document) {
  const double longest = summaries.front().totals.nanoseconds();
  document.Heading({}, "Categories");
  document.Add({.columns = {{"time"}, {"", 3, Column::kBar}, {"count"}, {"kind", 1, Column::kWord}},
                .name_titles = {"category"},
                .rows = summaries.size(),
                .fill = [&](std::size_t i, Row& row) {
                  const query::Summary& summary = summaries[i];
                  const model::Totals& totals = summary.totals;
                  row.cells[0].Set(TimeText(summary.kind, totals.nanoseconds(), totals.variance));
                  row.cells[1].SetBar(totals.nanoseconds(), longest);
                  row.cells[2].SetCount(totals.count);
                  row.cells[3].Set(KindName(summary.kind));
                  row.names[0] = summary.category;
                }});
}

// The columns that follow those which all kinds have.
std::vector<Column> MeasureColumns(const query::Summary& summary) {
  switch (summary.kind) {
    case Kind::kEvent:
      return summary.totals.nanoseconds() == 0 ? std::vector<Column>()
                                               : std::vector<Column>{{"time", 1}};
    case Kind::kValue:
      return {{"min", 2}, {"mean", 1}, {"p50", 5}, {"p99", 3}, {"max", 1}};
    case Kind::kTimer:
      return {{"total"}, {"self", 1}, {"p50", 5}, {"p99", 3}};
    default:
      return {{"total"}, {"p50", 5}, {"p99", 3}};
  }
}

void FillMeasures(const Record& record, std::span<Cell> cells) {
  auto cell = cells.begin();
  const double nanoseconds = record.Seconds() * 1e9;
  if (record.kind == Kind::kEvent) return cell->Set(TimeText(record.kind, nanoseconds));

  const Distribution& values = record.measures->values;
  const auto add = [&](double value) {
    (cell++)->Set(values.empty()                ? ""
                  : model::IsScope(record.kind) ? text::Duration(value)
                                                : text::Quantity(value));
  };
  if (record.kind == Kind::kValue) {
    add(Real(values.min()));
    add(values.mean());
  } else {
    (cell++)->Set(TimeText(record.kind, nanoseconds, Real(record.measures->variance)));
  }
  if (record.kind == Kind::kTimer) (cell++)->Set(text::Duration(Real(record.measures->self_ns)));
  for (const double percent : {50, 99}) add(Real(values.Percentile(percent).value_or(0)));
  if (record.kind == Kind::kValue) add(Real(values.max()));
}

void AddKeys(const query::Summary& summary, const ReportOptions& options, Document& document) {
  const model::Totals& totals = summary.totals;
  constexpr std::array kNouns{"event", "value", "call", "sampled call"};
  const std::string_view noun = kNouns.at(static_cast<std::size_t>(summary.kind));
  std::string heading = Counted(totals.count, noun);
  if (const auto time = TimeText(summary.kind, totals.nanoseconds(), totals.variance);
      !time.empty()) {
    heading += ", " + time;
  }
  document.Heading(summary.category, heading);

  const std::vector<const Record*> records = query::TopRecords(summary, *options.top);
  Table table{.columns = {{model::IsScope(summary.kind) ? "calls" : "count"},
                          {"share", 2},
                          {"cum.", 4},
                          {"", 6, Column::kBar}},
              .name_titles = {"key"},
              .rows = records.size()};
  const std::size_t shared_columns = table.columns.size();
  for (const Column& column : MeasureColumns(summary)) table.columns.push_back(column);
  if (options.modules == Modules::kSplit) table.name_titles = {"module", "key"};
  const double whole = Real(totals.count);
  double so_far = 0;
  table.fill = [&](std::size_t i, Row& row) {
    const Record& record = *records[i];
    const double count = Real(record.count);
    so_far = (i == 0 ? 0 : so_far) + count;
    row.cells[2].SetPercent(so_far, whole);
    row.names.front() = record.module;
    row.names.back() = record.key;
    // In the long tail, most events have the figures of the row above.
    if (i != 0 && !record.measures && record.count == records[i - 1]->count &&
        record.cost_fs == records[i - 1]->cost_fs) {
      return;
    }
    row.cells[0].SetCount(record.count);
    row.cells[1].SetPercent(count, whole);
    row.cells[3].SetBar(count, Real(records.front()->count));
    if (row.cells.size() > shared_columns) {
      FillMeasures(record, std::span(row.cells).subspan(shared_columns));
    }
  };
  document.Add(table);

  if (const std::size_t left_out = summary.records.size() - records.size(); left_out != 0) {
    Int128 rest = totals.count;
    for (const Record* record : records) rest -= record->count;
    document.Note(fmt::format("{} left out, with a count of {} ({:.1f}%).",
                              Counted(left_out, "row"), rest, text::Percent(Real(rest), whole)));
  }
}

// The indexes of the `top` nodes by total, rising. A parent ranks before its children.
std::vector<std::size_t> LongestNodes(std::span<const query::TimerNode> nodes, std::size_t top) {
  std::vector<std::size_t> indexes(nodes.size());
  std::iota(indexes.begin(), indexes.end(), 0);
  if (query::Shown(nodes.size(), top) == nodes.size()) return indexes;
  std::stable_sort(indexes.begin(), indexes.end(), [&](std::size_t a, std::size_t b) {
    return nodes[a].total_ns > nodes[b].total_ns;
  });
  indexes.resize(top);
  std::sort(indexes.begin(), indexes.end());
  return indexes;
}

void AddCallTree(const query::TimerTree& tree, const ReportOptions& options, Document& document) {
  const std::vector<std::size_t> indexes = LongestNodes(tree.nodes(), *options.top);
  const double whole = Real(tree.total_ns());
  Table table{.columns = {{"total"}, {"share", 2}, {"", 3, Column::kBar}, {"self"}, {"calls", 1}},
              .name_titles = {},
              .rows = indexes.size()};
  if (options.modules == Modules::kSplit) table.name_titles.emplace_back("module");
  if (tree.spans_categories()) table.name_titles.emplace_back("category");
  table.name_titles.emplace_back("timer");
  table.fill = [&](std::size_t i, Row& row) {
    const query::TimerNode& node = tree.nodes()[indexes[i]];
    row.cells[0].Set(text::Duration(Real(node.total_ns)));
    row.cells[1].SetPercent(Real(node.total_ns), whole);
    row.cells[2].SetBar(Real(node.total_ns), whole);
    row.cells[3].Set(text::Duration(Real(node.self_ns)));
    row.cells[4].SetCount(node.calls);
    row.names.front() = node.module;
    if (tree.spans_categories()) row.names[row.names.size() - 2] = node.category;
    row.names.back() = node.key;
    row.depth = node.depth;
  };
  document.Heading({}, "Call tree: " + text::Duration(whole));
  document.Add(table);
  if (const std::size_t left_out = tree.nodes().size() - indexes.size(); left_out != 0) {
    document.Note(Counted(left_out, "row") + " left out.");
  }
}

}  // namespace

void ComposeReport(const Snapshot& snapshot, const ReportOptions& options, Document& document) {
  const Remarks remarks = RemarksOn(snapshot);
  for (const std::string& notice : remarks.notices) document.Warning(notice);
  const std::vector<query::Summary> summaries = query::SummariesByTime(snapshot);
  if (summaries.empty()) document.Note("Nothing was recorded.");
  if (summaries.size() > 1) AddOverview(summaries, document);
  for (const query::Summary& summary : summaries) AddKeys(summary, options, document);
  if (!snapshot.call_tree().empty()) AddCallTree(query::TimerTree(snapshot), options, document);
  for (const std::string& costs : remarks.costs) document.Footnote(costs);
}

}  // namespace perftrack::present
