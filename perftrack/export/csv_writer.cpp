// RFC 4180, for spreadsheets and data frames.
#include "perftrack/export/output_format.hpp"
#include "perftrack/query/parts.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/text/decimal.hpp"
#include "perftrack/text/name.hpp"
#include "perftrack/text/output.hpp"

namespace perftrack::exporting {
namespace {

using text::Output;

// Spreadsheets in some locales split at semicolons.
constexpr std::string_view kQuoted = ",\";";

// The signs that start a formula, also in their full-width forms. An apostrophe is among them, so
// that a reader can always take one off.
bool NeedsApostrophe(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \""), text.size()));
  constexpr std::array kSigns{"=", "+", "-", "@", "'", "＝", "＋", "－", "＠"};
  return std::any_of(kSigns.begin(), kSigns.end(),
                     [&](const char* sign) { return text.starts_with(sign); });
}

// A spreadsheet that splits at semicolons ignores quotes that come after a comma. To it, each
// semicolon starts a cell.
std::string Quoted(std::string_view bytes) {
  const std::string escaped = text::Escape(bytes);
  std::string text;
  for (std::size_t at = 0; at < escaped.size(); text += escaped[at++]) {
    if ((at == 0 || escaped[at - 1] == ';') &&
        NeedsApostrophe(std::string_view(escaped).substr(at)))
      text += '\'';
  }
  if (text.find_first_of(kQuoted) == std::string::npos) return text;
  return '"' + text::MarkEach(text, "\"", '"') + '"';
}

void WriteCell(Output& out, std::string_view bytes) {
  static constexpr text::PlainNames kPlain(kQuoted);
  if (bytes.empty()) return;
  // No letter or digit is a sign.
  const bool harmless = bytes.front() >= 'A' || !NeedsApostrophe(bytes);
  kPlain.Has(bytes) && harmless ? out.Write(bytes) : out.Write(Quoted(bytes));
}

// The columns that only a split adds. The module always has one.
std::vector<Split> WriteSplitTitles(Output& out, Splits by) {
  std::vector<Split> splits = by.Without({Split::kModule}).List();
  for (const Split split : splits) out.Print(",{}", SplitName(split));
  return splits;
}

template <class Item>
void WriteParts(Output& out, const Item& item, std::span<const Split> splits) {
  for (const Split split : splits) {
    out.Write(',');
    WriteCell(out, query::PartText(split, PartOf(item, split)));
  }
}

void WriteRatio(Output& out, std::optional<Int128> figure, std::uint64_t divisor) {
  out.Write(',');
  if (figure && divisor != 0)
    out.Print("{}", static_cast<double>(*figure) / static_cast<double>(divisor));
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
    WriteIf(out, measures.not_additive == 0, values.sum());
    out.Print(",{},{}", values.min(), values.max());
    for (const double percent : {50, 90, 99}) out.Print(",{}", *values.Percentile(percent));
  }
  if (kind == Kind::kValue) {
    out.Write(",,,,,");
    return;
  }
  const bool sampled = kind == Kind::kSampled;
  const bool has_time = !sampled || model::IsObserved(measures);
  out.Print(",{}", measures.recursive);
  WriteIf(out, has_time && measures.unknown_nesting == 0, measures.self_ns);
  WriteIf(out, !sampled || !values.empty(), values.count());
  WriteIf(out, sampled && has_time, measures.estimate_ns);
  WriteIf(out, sampled && has_time, query::Margin(measures));
}

void WriteRecords(const Snapshot& snapshot, std::ostream& stream, const ReportOptions& options) {
  Output out(stream);
  out.Write("category,key,kind,count,sum,min,max,p50,p90,p99,recursive,self,");
  out.Write("timed,estimate,margin,module,total,open,lower_bound");
  const std::vector<Split> splits = WriteSplitTitles(out, options.by);
  const Divisors divisors(snapshot);
  out.Write(divisors ? ",per,sum_per,time_per,divisor\r\n" : "\r\n");
  for (const query::Section& section : query::Sections(snapshot)) {
    const std::string category = Quoted(section.category) + ',';
    const std::string kind = fmt::format(",{},", KindName(section.kind));
    const auto write = [&](const Record& record) {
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
      out.Write(record.lower_bound ? ",1" : ",");
      WriteParts(out, record, splits);
      if (divisors) {
        const std::uint64_t divisor = divisors.For(record);
        for (const Figure figure : {Figure::kCount, Figure::kSum, Figure::kTime})
          WriteRatio(out, FigureOf(record, figure), divisor);
        WriteIf(out, true, divisor);
      }
      out.Write("\r\n");
    };
    if (options.sort) {
      for (const Record* record : Sort(section.records, *options.sort)) write(*record);
    } else {
      for (const Record& record : section.records) write(record);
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

void WriteDelta(Output& out, const query::Delta& delta, std::string_view level,
                std::span<const Split> splits) {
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
  WriteParts(out, delta, splits);
  if (delta.per) {
    for (const query::Side* side : {&delta.before, &delta.after})
      WriteRatio(out, delta.Of(*side, Figure::kCount), side->divisor);
    out.Print(",{},{}", delta.before.divisor, delta.after.divisor);
  }
  out.Write("\r\n");
}

void WriteChanges(const query::Comparison& comparison, std::ostream& stream,
                  const ReportOptions& options) {
  Output out(stream);
  out.Write("category,key,kind,level,status,before,after,change,");
  out.Write("time_before,time_after,margin,module,open_before,open_after,");
  out.Write("sum_before,sum_after,p50_before,p50_after,p99_before,p99_after,");
  out.Write("max_before,max_after,lower_bound");
  const std::vector<Split> splits = WriteSplitTitles(out, options.by);
  if (!comparison.per().empty()) out.Write(",per_before,per_after,divisor_before,divisor_after");
  out.Write("\r\n");
  for (const query::Delta& total : comparison.totals()) WriteDelta(out, total, "category", splits);
  for (std::size_t i = 0; i < comparison.shown(); ++i)
    WriteDelta(out, comparison.Key(i), "key", splits);
  out.Finish();
}

}  // namespace

extern const OutputFormat kCsv{
    .report = WriteRecords, .diff = WriteChanges, .shows_notices = false, .has_rows = true};

}  // namespace perftrack::exporting
