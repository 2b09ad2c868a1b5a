#include "perftrack/cli/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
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

bool HasBackReference(std::string_view pattern) {
  for (std::size_t i = 0; i + 1 < pattern.size(); ++i) {
    if (pattern[i] == '\\' && text::IsDigit(pattern[++i])) return true;
  }
  return false;
}

}  // namespace

Options Join(std::initializer_list<Options> groups) {
  Options all;
  for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

double ParseReal(const std::string& word, double least, double most, std::string_view expected) {
  return ParseNumber(word, least, most, expected);
}

std::uint64_t ParseCount(const std::string& word) {
  return ParseNumber<std::uint64_t>(word, 0, UINT64_MAX, "a whole number of 0 or more");
}

Option Flag(std::string name, std::string help, bool& target) {
  return {std::move(name), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option Time(std::string name, std::string help, std::chrono::milliseconds& target,
            std::chrono::milliseconds least) {
  help += fmt::format(" (default {:g}s)", std::chrono::duration<double>(target).count());
  return {std::move(name), "TIME", std::move(help), [&target, least](const std::string& word) {
            target = ParseDuration(word);
            if (target < least)
              throw Error(fmt::format("{} is less than {}ms", text::Excerpt(word), least.count()));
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
             // The patterns are joined into one, which renumbers the groups of the later ones.
             if (!patterns_.empty() && HasBackReference(pattern))
               throw Error("only the first --match can have a back-reference");
             patterns_.push_back(pattern);
             Update();
           }}};
}

void Selection::Update() {
  filter_ = Filter(categories_, fmt::to_string(fmt::join(patterns_, "|")));
}

}  // namespace perftrack::cli
