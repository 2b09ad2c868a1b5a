// JSON: the snapshot file for reports, and a document of its own for differences.
#include <boost/range/irange.hpp>

#include "perftrack/export/output_format.hpp"
#include "perftrack/present/remarks.hpp"
#include "perftrack/query/parts.hpp"
#include "perftrack/text/json.hpp"
#include "perftrack/text/json_list.hpp"

namespace perftrack::exporting {
namespace {

using text::Output;
using text::WriteJsonList;
using text::WriteJsonText;

void WriteSnapshot(const Snapshot& snapshot, std::ostream& out, const ReportOptions&) {
  Save(snapshot, out);
}

// Ends the object that the caller began with its names.
void WriteFigures(Output& out, const query::Delta& delta) {
  out.Write(R"("category":)");
  WriteJsonText(out, delta.category);
  out.Print(R"(,"kind":"{}","status":"{}","before":{},"after":{},"change":{})",
            KindName(delta.kind), delta.status(), delta.before.OrZero(Figure::kCount),
            delta.after.OrZero(Figure::kCount), delta.Rise(Figure::kCount));
  if (delta.Has(Figure::kTime)) {
    out.Print(R"(,"before_ns":{},"after_ns":{},"estimated":{})", delta.before.OrZero(Figure::kTime),
              delta.after.OrZero(Figure::kTime), delta.kind != Kind::kTimer);
  }
  if (delta.kind == Kind::kSampled) out.Print(R"(,"margin_ns":{})", delta.Margin(Figure::kTime));
  if (!delta.open_sides().empty()) {
    out.Print(R"(,"open_before":{},"open_after":{})", delta.before.open, delta.after.open);
  }
  for (const Figure figure : {Figure::kSum, Figure::kP50, Figure::kP99, Figure::kMax}) {
    if (const auto before = delta.Of(delta.before, figure)) {
      out.Print(R"(,"{}_before":{})", FigureName(figure), *before);
    }
    if (const auto after = delta.Of(delta.after, figure)) {
      out.Print(R"(,"{}_after":{})", FigureName(figure), *after);
    }
  }
  if (delta.per) {
    out.Print(R"(,"divisor_before":{},"divisor_after":{})", delta.before.divisor,
              delta.after.divisor);
  }
  if (const std::string_view sides = delta.lower_bound_sides(); !sides.empty()) {
    out.Print(R"(,"lower_bound":"{}")", sides);
  }
  out.Write('}');
}

void WriteChanges(const query::Comparison& comparison, std::ostream& stream,
                  const ReportOptions& options) {
  Output out(stream);
  out.Print(R"({{"format":"perftrack-diff","version":1,"left_out":{})", comparison.left_out());
  if (!comparison.per().empty()) {
    out.Write(R"(,"per":)");
    WriteJsonText(out, comparison.per());
  }
  const std::vector<Split> splits = options.by.List();
  WriteJsonList(out, "notices", present::RawNotices(comparison),
                [&](const std::string& notice) { WriteJsonText(out, notice); });
  WriteJsonList(out, "categories", comparison.totals(), [&](const query::Delta& total) {
    out.Write("\n {");
    WriteFigures(out, total);
  });
  WriteJsonList(out, "changes", boost::irange(comparison.shown()), [&](std::size_t rank) {
    const query::Delta delta = comparison.Key(rank);
    out.Write("\n {\"key\":");
    WriteJsonText(out, delta.key);
    for (const Split split : splits) {
      out.Print(R"(,"{}":)", SplitName(split));
      WriteJsonText(out, query::PartText(split, PartOf(delta, split)));
    }
    out.Write(',');
    WriteFigures(out, delta);
  });
  out.Write("}\n");
  out.Finish();
}

}  // namespace

extern const OutputFormat kJson{
    .report = WriteSnapshot, .diff = WriteChanges, .splits = SplitUse::kAll};

}  // namespace perftrack::exporting
