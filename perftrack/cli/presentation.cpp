#include "perftrack/cli/presentation.hpp"

#include <fmt/format.h>

#include <sstream>
#include <utility>

namespace perftrack::cli {

Options Presentation::Declare(Words formats) {
  const Options layout{
      {"format", "FORMAT", "What to write (default table)",
       [this](const std::string& format) { options_.format = format; }, std::move(formats)},
      {"top", "N",
       "Show N rows of each table, or 0 for all (default 20 in table and markdown, else all)",
       [this](const std::string& word) { options_.top = ParseCount(word); }},
      {"costs",
       "dlr|FILE",
       "Estimate time with the DLR's costs, or a file from calibrate",
       [this](const std::string& source) {
         costs_ = source == "dlr" ? CostModel::Dlr() : LoadCosts(source);
       },
       {"dlr"}}};
  return Join({layout, selection_.Declare(), DeclareQuestions()});
}

Options Presentation::DeclareQuestions() {
  return {Choice("by", "SPLIT", "Divide each key's figures by this; repeat it for several", kSplits,
                 SplitName, [this](Split split) { options_.by = options_.by.With({split}); }),
          {"since", "TIME", "Keep only the series from this time after the start, such as 1.5s",
           [this](const std::string& word) { since_ = ParseDuration(word); }},
          {"until", "TIME", "Keep only the series up to this time",
           [this](const std::string& word) { until_ = ParseDuration(word); }},
          {"group", "REGEX", "Rename a key that matches to the match's first (group), and add up",
           [this](const std::string& pattern) {
             Group(Snapshot(), pattern);  // It refuses a bad one.
             groups_.push_back(pattern);
           }},
          {"per", "CATEGORY[/KEY]", "Also show each figure divided by this count",
           [this](const std::string& divisor) { per_ = divisor; }},
          Choice("sort", "FIGURE", "The order of rows", kOrders, OrderName,
                 [this](Order order) { options_.sort = order; })};
}

Snapshot Presentation::Prepare(const Snapshot& snapshot) const {
  Snapshot whole = WithCosts(snapshot, costs_);
  if (has_window()) whole = Window(whole, since_.value_or(std::chrono::milliseconds(0)), until_);
  const auto grouped = [&](Snapshot keys) {
    for (const std::string& pattern : groups_) keys = Group(keys, pattern);
    return keys;
  };
  if (!per_) return grouped(whole);
  if (groups_.empty()) return Per(whole, *per_);
  try {
    return Per(grouped(whole), *per_);
  } catch (const Error&) {
    return grouped(Per(whole, *per_));  // The divisor may be a key that a group takes in.
  }
}

Option Presentation::OnlyFor(const std::string& format, Option option) {
  option.help = fmt::format("With --format {}, {}", format, option.help);
  option.set = [this, format, name = option.name, set = option.set](const std::string& value) {
    needs_.emplace_back(name, format);
    set(value);
  };
  return option;
}

Option Presentation::VmTableOption(const std::string& name, bool VmTables::*table) {
  const auto choose = [this, table](const std::string&) {
    if (!std::exchange(vm_table_chosen_, true)) options_.vm = {false, false, false};
    options_.vm.*table = true;
  };
  return OnlyFor("vm", {name, "", "choose the table of " + name, choose});
}

Options Presentation::DeclareForReport() {
  const auto set_divisor = [this](const std::string& word) {
    options_.profile.divisor = ParseReal(word, 1e-18, 1e18, "a number from 1e-18 to 1e18");
  };
  return Join(
      {Declare(ReportFormats()),
       {OnlyFor("profile", {"divisor", "N", "divide the times by N", set_divisor}),
        VmTableOption("functions", &VmTables::functions), VmTableOption("lines", &VmTables::lines),
        VmTableOption("instructions", &VmTables::instructions),
        OnlyFor("folded",
                Flag("call-tree", "write the call tree in ns: the timers', if there are any",
                     options_.call_tree)),
        OnlyFor("folded", Flag("sampled-tree", "write the call tree of the sampled scopes",
                               options_.sampled_tree))}});
}

void Presentation::CheckReport(const Destination& destination) const {
  for (const auto& [option, format] : needs_) {
    if (format != options_.format)
      throw Error(fmt::format("--{} needs --format {}", option, format));
  }
  std::ostringstream trial;
  // A trial report of an almost empty snapshot finds the options that the format refuses.
  const Snapshot one{{"trial", "", 1}};
  ReportOptions options = destination.Suit(options_);
  perftrack::WriteReport(Snapshot(), trial, options);
  options.by = {};
  if (per_) perftrack::WriteReport(Per(one, "trial"), trial, options);
  if (since_ && until_ && *since_ >= *until_) throw Error("--since must be before --until");
}

void Presentation::SayMisses(std::span<const Snapshot> snapshots) const {
  for (const std::string& miss : selection_.filter().Misses(snapshots)) Say(miss);
}

void Presentation::WriteReport(const Snapshot& snapshot, const Destination& destination) const {
  const Snapshot prepared = Prepare(snapshot);
  SayMisses({&prepared, 1});
  const Snapshot shown = filter().Apply(prepared);
  const bool wrote = destination.Write(
      [&](std::ostream& out) { perftrack::WriteReport(shown, out, destination.Suit(options_)); });
  if (!wrote && !shown.empty()) {
    Say(fmt::format("the {} format shows none of these records; the table format shows all kinds",
                    options_.format));
  }
}

}  // namespace perftrack::cli
