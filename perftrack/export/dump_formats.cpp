// The C++ library's own text reports.
#include "perftrack/export/output_format.hpp"

namespace perftrack::exporting {
namespace {

constexpr OutputFormat Dump(decltype(OutputFormat::report) report,
                            query::Rest rest = query::Rest::kDropTimers) {
  return {.report = report, .trim = rest, .splits = SplitUse::kNone};
}

}  // namespace

// Its summary has the totals of timers, so none may be left out.
extern const OutputFormat kStats = Dump([](const Snapshot& snapshot, std::ostream& out,
                                           const ReportOptions&) { DumpStats(snapshot, out); },
                                        query::Rest::kAddUp);

extern const OutputFormat kProfile =
    Dump([](const Snapshot& snapshot, std::ostream& out, const ReportOptions& options) {
      DumpProfile(snapshot, out, options.profile);
    });

extern const OutputFormat kHistogram =
    Dump([](const Snapshot& snapshot, std::ostream& out, const ReportOptions&) {
      DumpDistributions(snapshot, out);
    });

extern const OutputFormat kVm =
    Dump([](const Snapshot& snapshot, std::ostream& out, const ReportOptions& options) {
      DumpVmProfile(snapshot, out, options.vm);
    });

}  // namespace perftrack::exporting
