// One offline page. This writes its data, as html/data.d.ts describes it; the script does the rest.
#include <fmt/ranges.h>

#include <boost/range/irange.hpp>

#include "perftrack/export/html_page.hpp"
#include "perftrack/export/output_format.hpp"
#include "perftrack/present/remarks.hpp"
#include "perftrack/query/scope_tree.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/text/decimal.hpp"
#include "perftrack/text/json_list.hpp"
#include "perftrack/text/name.hpp"

namespace perftrack::exporting {
namespace {

using text::Output;
using text::WriteJsonList;

// `text` has no controls. Without a "<", nothing can end the script element or open a comment.
void WriteString(Output& out, std::string_view text) {
  out.Write('"');
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') out.Write('\\');
    byte == '<' ? out.Write("\\u003c") : out.Write(byte);
  }
  out.Write('"');
}

void WriteName(Output& out, std::string_view bytes) {
  static constexpr text::PlainNames kPlain("\"<");
  if (!kPlain.Has(bytes)) return WriteString(out, text::ShowName(bytes));
  out.Write('"');
  out.Write(bytes);
  out.Write('"');
}

// After a comma. A script's numbers are doubles, so those past 2^53 travel as strings.
void WriteExact(Output& out, Int128 number) {
  constexpr Int128 kSafe = Int128{1} << 53;
  if (number >= kSafe || number <= -kSafe) return out.Print(",\"{}\"", number);
  out.Write(',');
  text::WriteDecimal(out, number, 0);
}

template <class Number>
std::string OrNull(bool known, Number number) {
  return known ? fmt::to_string(number) : "null";
}

// The key and the module that begin a row.
void BeginRow(Output& out, std::string_view key, std::string_view module) {
  out.Write('[');
  WriteName(out, key);
  if (module.empty()) return out.Write(",\"\"");
  out.Write(',');
  WriteName(out, module);
}

void WriteMeasures(Output& out, const Record& record) {
  const Measures& measures = *record.measures;
  const Distribution& values = measures.values;
  out.Print(R"(,{},{{"self":{},"open":{},"margin":{},"mean":{},"marks":[)", record.Seconds() * 1e9,
            OrNull(measures.unknown_nesting == 0, measures.self_ns), measures.open,
            query::Margin(measures), values.mean());
  if (!values.empty()) {
    out.Print("\"{}\"", values.min());
    for (const double percent : {50.0, 90.0, 99.0, 99.9, 100.0}) {
      WriteExact(out, *values.Percentile(percent));
    }
  }
  out.Write(']');
  WriteJsonList(out, "buckets", values.buckets(), [&](const Distribution::Bucket& bucket) {
    out.Print("[{},{},{}]", bucket.low, bucket.high, bucket.count);
  });
  out.Write('}');
}

void WriteSection(Output& out, const query::Summary& summary) {
  out.Write(R"({"category":)");
  WriteName(out, summary.category);
  out.Print(R"(,"kind":"{}","count":"{}","open":{},"time":{},"margin":{})", KindName(summary.kind),
            summary.totals.count, summary.totals.open,
            OrNull(summary.totals.nesting_known, summary.totals.nanoseconds()),
            query::Margin(summary.totals.variance));
  std::vector<std::size_t> lower_bounds;
  for (std::size_t i = 0; i < summary.records.size(); ++i) {
    if (summary.records[i].lower_bound) lower_bounds.push_back(i);
  }
  out.Print(R"(,"lowerBounds":[{}])", fmt::join(lower_bounds, ","));
  WriteJsonList(out, "rows", summary.records, [&](const Record& record) {
    BeginRow(out, record.key, record.module);
    WriteExact(out, record.count);
    if (record.measures) {
      WriteMeasures(out, record);
    } else if (record.cost_fs != 0) {
      out.Write(',');
      text::WriteDecimal(out, record.cost_fs, 6);
    }
    out.Write(']');
  });
  out.Write('}');
}

void WriteTree(Output& out, std::string_view name, const query::ScopeTree& tree) {
  const auto nodes = tree.recorded() ? tree.nodes() : std::span<const query::ScopeNode>();
  WriteJsonList(out, name, nodes, [&](const query::ScopeNode& node) {
    BeginRow(out, node.key, node.module);
    out.Write(',');
    WriteName(out, node.category);
    WriteExact(out, node.calls);
    out.Print(",{},{},{}]", node.depth, node.total_ns, node.self_ns);
  });
}

void WriteFigure(Output& out, const query::Delta& delta, Figure figure) {
  BeginRow(out, delta.key, delta.module);
  out.Write(',');
  WriteName(out, delta.category);
  out.Print(R"(,"{}","{}","{}")", KindName(delta.kind), delta.status(), FigureName(figure));
  for (const query::Side* side : {&delta.before, &delta.after}) {
    const std::optional<Int128> amount = delta.Of(*side, figure);
    amount ? WriteExact(out, *amount) : out.Write(",null");
  }
  const bool counts = figure == Figure::kCount;
  out.Print(R"(,{},{},"{}","{}"])", delta.Margin(figure),
            counts && delta.kind == Kind::kEvent ? delta.Rise(Figure::kTime) : 0,
            delta.open_sides(), counts ? delta.lower_bound_sides() : "");
}

// One row or more of a list.
void WriteDelta(Output& out, const query::Delta& delta) {
  const auto figures = delta.ShownFigures();
  for (const Figure figure : figures) {
    if (figure != figures.front()) out.Write(',');
    WriteFigure(out, delta, figure);
  }
}

void BeginPage(Output& out, std::string_view type, const present::Remarks& remarks,
               const Snapshot& newest, Splits by) {
  out.Write(kHtmlBeforeData);
  out.Print(R"({{"type":"{}","byModule":{})", type, by.Has(Split::kModule));
  const auto write_string = [&](const std::string& text) { WriteString(out, text); };
  WriteJsonList(out, "notices", remarks.notices, write_string);
  WriteJsonList(out, "footnotes", remarks.footnotes, write_string);
  std::vector<Process> recorders = newest.origin().processes;
  std::erase_if(recorders, [](const Process& process) { return process.runs == 0; });
  WriteJsonList(out, "processes", recorders, [&](const Process& process) {
    out.Write(R"({"command":)");
    WriteString(out, text::Escape(fmt::format("{}", fmt::join(process.command, " "))));
    out.Write(R"(,"host":)");
    WriteString(out, text::Escape(process.host));
    out.Print(R"(,"runs":{},"wall":{}}})", process.runs, process.wall_ns);
  });
}

void EndPage(Output& out) {
  out.Write('}');
  out.Write(kHtmlAfterData);
  out.Finish();
}

void WriteReportData(const Snapshot& snapshot, std::ostream& stream, const ReportOptions& options) {
  Output out(stream);
  BeginPage(out, "report", present::RemarksOn(snapshot), snapshot, options.by);
  WriteJsonList(out, "sections", query::SummariesByTime(snapshot),
                [&](const query::Summary& summary) { WriteSection(out, summary); });
  WriteTree(out, "tree", query::ScopeTree(snapshot, Kind::kTimer));
  WriteTree(out, "sampledTree", query::ScopeTree(snapshot, Kind::kSampled));
  EndPage(out);
}

void WriteDiffData(const query::Comparison& comparison, std::ostream& stream,
                   const ReportOptions& options) {
  Output out(stream);
  BeginPage(out, "diff", present::RemarksOn(comparison), comparison.after(), options.by);
  out.Print(R"(,"leftOut":{})", comparison.left_out());
  WriteJsonList(out, "totals", comparison.totals(),
                [&](const query::Delta& total) { WriteDelta(out, total); });
  // The page opens on the first few changes.
  WriteJsonList(out, "standouts",
                comparison.Standouts(std::min<std::size_t>(comparison.shown(), 20)),
                [&](const query::Delta& standout) { WriteDelta(out, standout); });
  WriteJsonList(out, "changes", boost::irange(comparison.shown()),
                [&](std::size_t rank) { WriteDelta(out, comparison.Key(rank)); });
  EndPage(out);
}

}  // namespace

extern const OutputFormat kHtml{.report = WriteReportData, .diff = WriteDiffData, .has_rows = true};

}  // namespace perftrack::exporting
