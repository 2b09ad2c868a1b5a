#include "perftrack/cli/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <sstream>
#include <utility>

#include "perftrack/text/scan.hpp"

namespace perftrack::cli {
namespace {

template <class Number>
Number ParseNumber(const std::string& word, Number least, Number most, std::string_view expected) {
  const std::optional<Number> number = text::Parse<Number>(word);
  if (number && *number >= least && *number <= most) return *number;
  throw Error(fmt::format("{} is not {}", text::Excerpt(word), expected));
}

}  // namespace

Options Join(std::initializer_list<Options> groups) {
  Options all;
  for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

std::uint64_t ParseCount(const std::string& word) {
  return ParseNumber<std::uint64_t>(word, 0, UINT64_MAX, "a whole number of 0 or more");
}

Option Flag(std::string name, std::string help, bool& target) {
  return {std::move(name), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option Seconds(std::string name, std::string help, std::chrono::milliseconds& target,
               std::chrono::milliseconds least) {
  using Real = std::chrono::duration<double>;
  help += fmt::format(" (default {:g})", Real(target).count());
  return {std::move(name), "SECONDS", std::move(help),
          [&target, from = Real(least).count()](const std::string& word) {
            const Real seconds(
                ParseNumber(word, from, 1e6, fmt::format("from {:g} to a million", from)));
            target = std::chrono::round<std::chrono::milliseconds>(seconds);
          }};
}

std::chrono::milliseconds ParseDuration(const std::string& word) {
  constexpr std::pair<std::string_view, double> kUnits[] = {
      {"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"h", 3.6e6}, {"", 1e3}};
  for (const auto& [unit, ms] : kUnits) {
    if (!word.ends_with(unit)) continue;
    const auto number = text::Parse<double>(word.substr(0, word.size() - unit.size()));
    if (!number || !(*number >= 0 && *number * ms <= 1e12)) break;
    return std::chrono::milliseconds(std::llround(*number * ms));
  }
  throw Error(fmt::format("{} is not a time such as 100ms, 1.5s, 2m or 1h", text::Excerpt(word)));
}

Option OutputOption(std::string help, Destination& target) {
  const auto set = [&target](const std::string& file) {
    if (file.empty()) throw Error("the file name is empty");
    target.file = file;
    target.Check();
  };
  return {"output", "FILE", std::move(help), set, {}, 'o'};
}

Options InputOptions(LoadOptions& target) {
  return {
      {"from", "FORMAT", "Read another tool's files",
       [&target](const std::string& format) { target.from = format; }, ImportFormats()},
      Flag("weighted", "With --from lines, a line counts for its last integer", target.weighted)};
}

Options Selection::Declare() {
  return {{"category", "NAME", "Keep only this category; repeat it for several",
           [this](const std::string& name) {
             categories_.push_back(name);
             Update();
           }},
          {"match", "REGEX",
           "Keep only keys that match this POSIX extended expression, or another --match",
           [this](const std::string& pattern) {
             patterns_.push_back(pattern);
             Update();
           }}};
}

void Selection::Update() {
  filter_ = Filter(categories_, fmt::to_string(fmt::join(patterns_, "|")));
}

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
    options_.profile.divisor = ParseNumber(word, 1e-18, 1e18, "a number from 1e-18 to 1e18");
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
