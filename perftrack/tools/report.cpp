#include <fmt/format.h>
#include <fmt/ranges.h>

#include <perftrack/tools/report.hpp>

#include "perftrack/export/output_format.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/present/remarks.hpp"
#include "perftrack/query/parts.hpp"
#include "perftrack/text/escape.hpp"

// Each output format: its name, and the OutputFormat that its file in export/ defines.
#define PERFTRACK_OUTPUT_FORMATS(FORMAT) \
  FORMAT("table", kTable)                \
  FORMAT("stats", kStats)                \
  FORMAT("profile", kProfile)            \
  FORMAT("histogram", kHistogram)        \
  FORMAT("vm", kVm)                      \
  FORMAT("json", kJson)                  \
  FORMAT("csv", kCsv)                    \
  FORMAT("markdown", kMarkdown)          \
  FORMAT("html", kHtml)                  \
  FORMAT("pprof", kPprof)                \
  FORMAT("folded", kFolded)              \
  FORMAT("prometheus", kPrometheus)

namespace perftrack {

namespace exporting {
#define PERFTRACK_DECLARE(name, object) extern const OutputFormat object;
PERFTRACK_OUTPUT_FORMATS(PERFTRACK_DECLARE)
}  // namespace exporting

namespace {

using exporting::OutputFormat;
using exporting::SplitUse;

#define PERFTRACK_LIST(name, object) {name, &exporting::object},
constexpr std::pair<std::string_view, const OutputFormat*> kFormats[] = {
    PERFTRACK_OUTPUT_FORMATS(PERFTRACK_LIST)};

template <class Writer>
std::vector<std::string> FormatsWith(Writer OutputFormat::*writer) {
  std::vector<std::string> names;
  for (const auto& [name, format] : kFormats) {
    if (format->*writer != nullptr) names.emplace_back(name);
  }
  return names;
}

template <class Writer>
const OutputFormat& Find(std::string_view wanted, Writer OutputFormat::*writer,
                         std::string_view subject) {
  for (const auto& [name, format] : kFormats) {
    if (name == wanted && format->*writer != nullptr) return *format;
  }
  throw Error(fmt::format("unknown {} format '{}'; choose from {}", subject, text::Escape(wanted),
                          fmt::join(FormatsWith(writer), ", ")));
}

template <class Subject>
void WarnOfNotices(const OutputFormat& format, const Subject& subject,
                   const ReportOptions& options) {
  if (format.shows_notices || !options.warn) return;
  for (const std::string& notice : present::RemarksOn(subject).notices) options.warn(notice);
}

}  // namespace

std::vector<std::string> ReportFormats() { return FormatsWith(&OutputFormat::report); }

std::vector<std::string> DiffFormats() { return FormatsWith(&OutputFormat::diff); }

void WriteReport(const Snapshot& snapshot, std::ostream& out, const ReportOptions& options) {
  const OutputFormat& format = Find(options.format, &OutputFormat::report, "report");
  const auto refuse = [&](std::string_view what) {
    throw Error(fmt::format("the {} format cannot {}; the table format can", options.format, what));
  };
  if (!options.by.empty() && format.splits == SplitUse::kNone) {
    refuse(fmt::format("split by {}", SplitName(options.by.List().front())));
  }
  if (!format.has_rows && options.sort) refuse("be sorted");
  if (!format.has_rows && snapshot.data()->divisor) refuse("show ratios");
  ReportOptions settled = options;
  settled.top = options.top.value_or(format.default_top);
  query::RequireSplits(snapshot, options.by);
  const bool with_series =
      format.splits == SplitUse::kAsAskedWithSeries && snapshot.splits().Has(Split::kInterval);
  const Splits by = with_series ? options.by.With({Split::kInterval}) : options.by;
  Snapshot shown = format.splits == SplitUse::kAll ? snapshot : SplitBy(snapshot, by);
  if (format.trim) shown = query::Trim(shown, *settled.top, *format.trim, options.sort);
  WarnOfNotices(format, snapshot, options);
  format.report(shown, out, settled);
}

void WriteDiff(const Snapshot& before, const Snapshot& after, std::ostream& out,
               const ReportOptions& options) {
  const OutputFormat& format = Find(options.format, &OutputFormat::diff, "diff");
  const query::Comparison comparison(before, after, options.by,
                                     options.top.value_or(format.default_top), options.sort);
  WarnOfNotices(format, comparison, options);
  format.diff(comparison, out, options);
}

}  // namespace perftrack
