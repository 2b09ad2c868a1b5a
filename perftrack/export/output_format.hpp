// What an output format provides. Each defines one of these, and tools/report.cpp lists them.
#ifndef PERFTRACK_EXPORT_OUTPUT_FORMAT_HPP_
#define PERFTRACK_EXPORT_OUTPUT_FORMAT_HPP_

#include <perftrack/tools/report.hpp>

#include "perftrack/query/comparison.hpp"
#include "perftrack/query/trim.hpp"

namespace perftrack::exporting {

enum class SplitUse : std::uint8_t {
  kAsAsked,
  kAsAskedWithSeries,  // By interval too, if that was recorded.
  kAll,
  kNone,
};

struct OutputFormat {
  // The snapshot comes split, and trimmed to `top`, as the fields below say.
  void (*report)(const Snapshot&, std::ostream&, const ReportOptions&) = nullptr;
  void (*diff)(const query::Comparison&, std::ostream&, const ReportOptions&) = nullptr;

  // Unset if the writer takes the whole snapshot, and leaves rows out itself.
  std::optional<query::Rest> trim = query::Rest::kAddUp;
  SplitUse splits = SplitUse::kAsAsked;
  std::size_t default_top = 0;
  bool shows_notices = true;
  bool has_rows = false;  // Only then can a report be sorted, or show what Per adds.
};

}  // namespace perftrack::exporting

#endif  // PERFTRACK_EXPORT_OUTPUT_FORMAT_HPP_
