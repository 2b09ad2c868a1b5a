// Options that several commands have. Each group writes into an object that must outlive it.
#ifndef PERFTRACK_CLI_OPTIONS_HPP_
#define PERFTRACK_CLI_OPTIONS_HPP_

#include <chrono>
#include <memory>
#include <perftrack/tools/filter.hpp>

#include "perftrack/cli/streams.hpp"

namespace perftrack::cli {

using Options = std::vector<Option>;

Options Join(std::initializer_list<Options> groups);

// Throws Error unless it is a whole number of 0 or more.
std::uint64_t ParseCount(const std::string& word);

Option Flag(std::string name, std::string help, bool& target);
Option Seconds(std::string name, std::string help, std::chrono::milliseconds& target,
               std::chrono::milliseconds least);
Option OutputOption(std::string help, Destination& target);
Options InputOptions(LoadOptions& target);

// Which records to show.
class Selection {
 public:
  Options Declare();
  const Filter& filter() const { return filter_; }

 private:
  void Update();

  Words categories_;
  Words patterns_;
  Filter filter_;
};

// How to show them.
class Presentation {
 public:
  Options DeclareForReport();
  Options DeclareForDiff() { return Declare(DiffFormats()); }

  // Throws Error if the options do not go together, or with the destination.
  void CheckReport(const Destination& destination) const;

  const Filter& filter() const { return selection_.filter(); }
  Snapshot Price(const Snapshot& snapshot) const { return WithCosts(snapshot, costs_); }

  // Says on stderr which parts of the filter match nothing.
  void SayMisses(std::span<const Snapshot> snapshots) const;

  void WriteReport(const Snapshot& snapshot, const Destination& destination) const;

  const ReportOptions& options() const { return options_; }

 private:
  Options Declare(Words formats);
  Option OnlyFor(const std::string& format, Option option);
  Option VmTableOption(const std::string& name, bool VmTables::*table);

  Selection selection_;
  CostModel costs_;
  ReportOptions options_{.warn = Say};
  bool vm_table_chosen_ = false;
  std::vector<std::pair<std::string, std::string>> needs_;  // An option in use, and its format.
};

}  // namespace perftrack::cli

#endif  // PERFTRACK_CLI_OPTIONS_HPP_
