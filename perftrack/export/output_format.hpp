// What an output format provides. Each defines one of these, and tools/report.cpp lists them.
#ifndef PERFTRACK_EXPORT_OUTPUT_FORMAT_HPP_
#define PERFTRACK_EXPORT_OUTPUT_FORMAT_HPP_

#include <perftrack/tools/report.hpp>

#include "perftrack/query/comparison.hpp"
#include "perftrack/query/trim.hpp"

namespace perftrack::exporting {

enum class ModuleUse : std::uint8_t { kAsAsked, kAlwaysSplit, kAlwaysSummed };

struct OutputFormat {
  // The snapshot comes with its modules summed, and trimmed to `top`, as the fields below say.
  void (*report)(const Snapshot&, std::ostream&, const ReportOptions&) = nullptr;
  void (*diff)(const query::Comparison&, std::ostream&, const ReportOptions&) = nullptr;

  // Unset if the writer takes the whole snapshot, and leaves rows out itself.
  std::optional<query::Rest> trim = query::Rest::kAddUp;
  ModuleUse modules = ModuleUse::kAsAsked;
  std::size_t default_top = 0;
  bool shows_notices = true;
};

}  // namespace perftrack::exporting

#endif  // PERFTRACK_EXPORT_OUTPUT_FORMAT_HPP_
