// What the table and Markdown reports say.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "perftrack/present/document.hpp"
#include "perftrack/present/remarks.hpp"
#include "perftrack/query/scope_tree.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack::present {
namespace {

template <class Integer>
double Real(Integer number) {
  return static_cast<double>(number);
}

std::string TotalText(const query::Summary& summary) {
  const model::Totals& totals = summary.totals;
  return totals.nesting_known ? TimeText(summary.kind, totals.nanoseconds(), totals.variance) : "";
}

// A time with no margin, marked if it is an estimate.
std::string PlainTime(Kind kind, Int128 nanoseconds) {
  return (kind == Kind::kSampled ? "~" : "") + text::Duration(Real(nanoseconds));
}

std::string OpenText(Int128 open) { return open == 0 ? "" : fmt::to_string(open); }

void AddOverview(std::span<const query::Summary> summaries, Document& document) {
  const double longest = summaries.front().totals.nanoseconds();
  const bool with_open = std::any_of(summaries.begin(), summaries.end(),
                                     [](const query::Summary& s) { return s.totals.open != 0; });
  Table table{.columns = {{"time"}, {"", 3, Column::kBar}, {"count"}, {"kind", 1, Column::kWord}},
              .name_titles = {"category"},
              .rows = summaries.size()};
  if (with_open) table.columns.push_back({"open"});
  table.fill = [&](std::size_t i, Row& row) {
    const query::Summary& summary = summaries[i];
    row.cells[0].Set(TotalText(summary));
    row.cells[1].SetBar(summary.totals.nanoseconds(), longest);
    row.cells[2].SetCount(summary.totals.count);
    row.cells[3].Set(KindName(summary.kind));
    if (with_open) row.cells[4].Set(OpenText(summary.totals.open));
    row.names[0] = summary.category;
  };
  document.Heading({}, "Categories");
  document.Add(table);
}

// A column that only some kinds have, and the text of its cell.
struct Measure {
  Column column;
  std::function<std::string(const Record&)> text;
};

std::string TimeOf(const Record& record) {
  const double variance = record.measures ? Real(record.measures->variance) : 0;
  return TimeText(record.kind, record.Seconds() * 1e9, variance);
}

std::string SelfTimeOf(const Record& scope) {
  const bool known = scope.measures->unknown_nesting == 0 && !TimeOf(scope).empty();
  return known ? PlainTime(scope.kind, scope.measures->self_ns) : "";
}

template <class Figure>
Measure OfValues(Column column, Figure figure) {
  return {column, [figure](const Record& record) -> std::string {
            if (record.measures->values.empty()) return "";
            const double value = Real(std::invoke(figure, record.measures->values));
            return model::IsScope(record.kind) ? text::Duration(value) : text::Quantity(value);
          }};
}

Measure OfPercentile(Column column, double percent) {
  return OfValues(column, [percent](const Distribution& values) {
    return values.Percentile(percent).value_or(0);
  });
}

std::vector<Measure> MeasuresFor(const query::Summary& summary) {
  if (summary.kind == Kind::kEvent) {
    if (summary.totals.nanoseconds() == 0) return {};
    return {{{"time", 1}, TimeOf}};
  }
  const Measure median = OfPercentile({"p50", 5}, 50);
  const Measure tail = OfPercentile({"p99", 3}, 99);
  if (summary.kind == Kind::kValue) {
    return {OfValues({"min", 2}, &Distribution::min), OfValues({"mean", 1}, &Distribution::mean),
            median, tail, OfValues({"max", 1}, &Distribution::max)};
  }
  std::vector<Measure> measures{{{"total"}, TimeOf}, {{"self", 1}, SelfTimeOf}};
  // Of sampled scopes, only those in older files have percentiles.
  if (std::any_of(summary.records.begin(), summary.records.end(),
                  [](const Record& scope) { return !scope.measures->values.empty(); })) {
    measures.insert(measures.end(), {median, tail});
  }
  if (summary.totals.open != 0) {
    measures.push_back(
        {{"open"}, [](const Record& scope) { return OpenText(scope.measures->open); }});
  }
  return measures;
}

void AddKeys(const query::Summary& summary, const ReportOptions& options, Document& document) {
  const model::Totals& totals = summary.totals;
  constexpr std::array kNouns{"event", "value", "call", "sampled call"};
  const std::string_view noun = kNouns.at(static_cast<std::size_t>(summary.kind));
  std::string heading = Counted(totals.count, noun);
  if (const std::string time = TotalText(summary); !time.empty()) heading += ", " + time;
  document.Heading(summary.category, heading);

  const std::vector<const Record*> records = query::TopRecords(summary, *options.top);
  Table table{.columns = {{model::IsScope(summary.kind) ? "calls" : "count"},
                          {"share", 2},
                          {"cum.", 4},
                          {"", 6, Column::kBar}},
              .name_titles = {"key"},
              .rows = records.size()};
  const std::size_t shared_columns = table.columns.size();
  const std::vector<Measure> measures = MeasuresFor(summary);
  for (const Measure& measure : measures) table.columns.push_back(measure.column);
  if (options.by.Has(Split::kModule)) table.name_titles = {"module", "key"};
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
        record.cost_fs == records[i - 1]->cost_fs &&
        record.lower_bound == records[i - 1]->lower_bound) {
      return;
    }
    record.lower_bound ? row.cells[0].SetLowerBound(record.count)
                       : row.cells[0].SetCount(record.count);
    row.cells[1].SetPercent(count, whole);
    row.cells[3].SetBar(count, Real(records.front()->count));
    for (std::size_t j = 0; j < measures.size(); ++j) {
      row.cells[shared_columns + j].Set(measures[j].text(record));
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
std::vector<std::size_t> LongestNodes(std::span<const query::ScopeNode> nodes, std::size_t top) {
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

void AddCallTree(const query::ScopeTree& tree, const ReportOptions& options, Document& document) {
  const std::vector<std::size_t> indexes = LongestNodes(tree.nodes(), *options.top);
  const double whole = Real(tree.total_ns());
  const bool sampled = tree.kind() == Kind::kSampled;
  Table table{.columns = {{"total"}, {"share", 2}, {"", 3, Column::kBar}, {"self"}, {"calls", 1}},
              .name_titles = {},
              .rows = indexes.size()};
  if (options.by.Has(Split::kModule)) table.name_titles.emplace_back("module");
  if (tree.spans_categories()) table.name_titles.emplace_back("category");
  table.name_titles.emplace_back(sampled ? "scope" : "timer");
  table.fill = [&](std::size_t i, Row& row) {
    const query::ScopeNode& node = tree.nodes()[indexes[i]];
    row.cells[0].Set(PlainTime(node.kind, node.total_ns));
    row.cells[1].SetPercent(Real(node.total_ns), whole);
    row.cells[2].SetBar(Real(node.total_ns), whole);
    row.cells[3].Set(PlainTime(node.kind, node.self_ns));
    row.cells[4].SetCount(node.calls);
    row.names.front() = node.module;
    if (tree.spans_categories()) row.names[row.names.size() - 2] = node.category;
    row.names.back() = node.key;
    row.depth = node.depth;
  };
  const std::string title = sampled ? "Sampled call tree" : "Call tree";
  const std::string time = TimeText(tree.kind(), whole, tree.variance());
  document.Heading({}, time.empty() ? title : title + ": " + time);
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
  for (const Kind kind : {Kind::kTimer, Kind::kSampled}) {
    if (const query::ScopeTree tree(snapshot, kind); tree.recorded())
      AddCallTree(tree, options, document);
  }
  for (const std::string& line : remarks.footnotes) document.Footnote(line);
}

}  // namespace perftrack::present
