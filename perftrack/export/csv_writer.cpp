// RFC 4180, for spreadsheets and data frames.
#include "perftrack/export/output_format.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/text/decimal.hpp"
#include "perftrack/text/name.hpp"
#include "perftrack/text/output.hpp"

namespace perftrack::exporting {
namespace {

using text::Output;

// Spreadsheets in some locales split at semicolons.
constexpr std::string_view kQuoted = ",\";";

// An apostrophe gets one too, so that the reader can always take one off.
bool NeedsApostrophe(std::string_view text) {
  const std::size_t start = text.find_first_not_of(' ');
  if (start == std::string_view::npos) return false;
  const char first = text[start];
  return first == '=' || first == '+' || first == '-' || first == '@' || first == '\'';
}

std::string Cell(std::string_view bytes) {
  std::string text = text::Escape(bytes);
  if (NeedsApostrophe(text)) text.insert(0, 1, '\'');
  if (text.find_first_of(kQuoted) == std::string::npos) return text;
  return '"' + text::MarkEach(text, "\"", '"') + '"';
}

void WriteCell(Output& out, std::string_view bytes) {
  static constexpr text::PlainNames kPlain(kQuoted);
  if (bytes.empty()) return;
  kPlain.Has(bytes) && !NeedsApostrophe(bytes) ? out.Write(bytes) : out.Write(Cell(bytes));
}

// A cell after its comma, which is empty unless the figure applies.
void WriteIf(Output& out, bool applies, Int128 figure) {
  out.Write(',');
  if (applies) text::WriteDecimal(out, figure, 0);
}

// The cells from "sum" to "margin", each after its comma.
void WriteMeasures(Output& out, Kind kind, const Measures& measures) {
  const Distribution& values = measures.values;
  if (values.empty()) {
    out.Write(",,,,,,");
  } else {
    out.Print(",{},{},{}", values.sum(), values.min(), values.max());
    for (const double percent : {50, 90, 99}) out.Print(",{}", *values.Percentile(percent));
  }
  if (kind == Kind::kValue) {
    out.Write(",,,,,");
    return;
  }
  const bool sampled = kind == Kind::kSampled;
  const bool has_time = !sampled || measures.estimate_ns != 0 || measures.variance != 0;
  out.Print(",{}", measures.recursive);
  WriteIf(out, has_time && measures.unknown_nesting == 0, measures.self_ns);
  WriteIf(out, !sampled || !values.empty(), values.count());
  WriteIf(out, sampled && has_time, measures.estimate_ns);
  WriteIf(out, sampled && has_time, query::Margin(measures));
}

void WriteRecords(const Snapshot& snapshot, std::ostream& stream, const ReportOptions&) {
  Output out(stream);
  out.Write("category,key,kind,count,sum,min,max,p50,p90,p99,recursive,self,");
  out.Write("timed,estimate,margin,module,total,open,lower_bound\r\n");
  for (const query::Section& section : query::Sections(snapshot)) {
    const std::string category = Cell(section.category) + ',';
    const std::string kind = fmt::format(",{},", KindName(section.kind));
    for (const Record& record : section.records) {
      out.Write(category);
      WriteCell(out, record.key);
      out.Write(kind);
      out.WriteCount(record.count);
      if (record.measures) {
        WriteMeasures(out, record.kind, *record.measures);
      } else {
        out.Write(",,,,,,,,,,");
        if (record.cost_fs != 0) text::WriteDecimal(out, record.cost_fs, 6);
        out.Write(',');
      }
      out.Write(',');
      WriteCell(out, record.module);
      const bool scope = model::IsScope(record.kind);
      WriteIf(out, record.kind == Kind::kTimer, scope ? model::TotalNanoseconds(record) : 0);
      WriteIf(out, scope, scope ? record.measures->open : 0);
      out.Write(record.lower_bound ? ",1\r\n" : ",\r\n");
    }
  }
  out.Finish();
}

void WriteSides(Output& out, const query::Delta& delta, Figure figure) {
  for (const query::Side* side : {&delta.before, &delta.after}) {
    const std::optional<Int128> amount = delta.Of(*side, figure);
    WriteIf(out, amount.has_value(), amount.value_or(0));
  }
}

void WriteDelta(Output& out, const query::Delta& delta, std::string_view level) {
  WriteCell(out, delta.category);
  out.Write(',');
  WriteCell(out, delta.key);
  out.Print(",{},{},{}", KindName(delta.kind), level, delta.status());
  WriteSides(out, delta, Figure::kCount);
  WriteIf(out, true, delta.Rise(Figure::kCount));
  WriteSides(out, delta, Figure::kTime);
  WriteIf(out, delta.kind == Kind::kSampled, delta.Margin(Figure::kTime));
  out.Write(',');
  WriteCell(out, delta.module);
  WriteIf(out, model::IsScope(delta.kind), delta.before.open);
  WriteIf(out, model::IsScope(delta.kind), delta.after.open);
  for (const Figure figure : {Figure::kSum, Figure::kP50, Figure::kP99, Figure::kMax}) {
    WriteSides(out, delta, figure);
  }
  out.Write(',');
  out.Write(delta.lower_bound_sides());
  out.Write("\r\n");
}

void WriteChanges(const query::Comparison& comparison, std::ostream& stream, const ReportOptions&) {
  Output out(stream);
  out.Write("category,key,kind,level,status,before,after,change,");
  out.Write("time_before,time_after,margin,module,open_before,open_after,");
  out.Write("sum_before,sum_after,p50_before,p50_after,p99_before,p99_after,");
  out.Write("max_before,max_after,lower_bound\r\n");
  for (const query::Delta& total : comparison.totals()) WriteDelta(out, total, "category");
  for (std::size_t i = 0; i < comparison.shown(); ++i) WriteDelta(out, comparison.Key(i), "key");
  out.Finish();
}

}  // namespace

extern const OutputFormat kCsv{
    .report = WriteRecords, .diff = WriteChanges, .shows_notices = false};

}  // namespace perftrack::exporting
