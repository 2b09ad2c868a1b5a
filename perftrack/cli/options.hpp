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
// An option whose values are the names of an enumeration's.
template <class Enum, std::size_t kSize, class Set>
Option Choice(std::string name, std::string value, std::string help, const Enum (&all)[kSize],
              std::string_view (*name_of)(Enum), Set set) {
  Words names;
  for (const Enum choice : all) names.emplace_back(name_of(choice));
  const auto choose = [&all, name_of, set](const std::string& word) {
    for (const Enum choice : all) {
      if (name_of(choice) == word) set(choice);
    }
  };
  return {std::move(name), std::move(value), std::move(help), choose, names};
}

Option Seconds(std::string name, std::string help, std::chrono::milliseconds& target,
               std::chrono::milliseconds least);
// Such as "100ms", "1.5s", "2m" or "1h". A bare number is seconds. Throws Error.
std::chrono::milliseconds ParseDuration(const std::string& word);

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

#endif  // PERFTRACK_CLI_OPTIONS_HPP_
