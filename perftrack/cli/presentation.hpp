// The options that shape a report or a difference, and the steps that carry them out.
#ifndef PERFTRACK_CLI_PRESENTATION_HPP_
#define PERFTRACK_CLI_PRESENTATION_HPP_

#include "perftrack/cli/options.hpp"

namespace perftrack::cli {

class Presentation {
 public:
  Options DeclareForReport();
  Options DeclareForDiff() { return Declare(DiffFormats()); }

  // Throws Error if the options do not go together, or with the destination.
  void CheckReport(const Destination& destination) const;

  const Filter& filter() const { return selection_.filter(); }

  // All that comes before the filter: the costs, the window, the groups and the divisor.
  Snapshot Prepare(const Snapshot& snapshot) const;

  // Says on stderr which parts of the filter match nothing.
  void SayMisses(std::span<const Snapshot> snapshots) const;

  void WriteReport(const Snapshot& snapshot, const Destination& destination) const;

  void NameInputs(const Words& inputs) { options_.inputs = inputs; }

  bool has_window() const { return since_ || until_; }
  const ReportOptions& options() const { return options_; }

 private:
  Options Declare(Words formats);
  Options DeclareQuestions();
  Option OnlyFor(const std::string& format, Option option);
  Option VmTableOption(const std::string& name, bool VmTables::*table);

  Selection selection_;
  CostModel costs_;
  std::optional<std::chrono::milliseconds> since_;
  std::optional<std::chrono::milliseconds> until_;
  Words groups_;
  std::optional<std::string> per_;
  ReportOptions options_{.warn = Say};
  bool vm_table_chosen_ = false;
  std::vector<std::pair<std::string, std::string>> needs_;  // An option in use, and its format.
};

}  // namespace perftrack::cli

#endif  // PERFTRACK_CLI_PRESENTATION_HPP_
