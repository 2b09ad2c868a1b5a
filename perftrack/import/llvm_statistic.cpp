// Neither of LLVM's formats says which statistics are counts, so the wording has to tell. These
// lists follow the sources of LLVM 19 and of Swift. "Max" in the middle of a name is no sign: most
// such statistics count how often a limit was reached.
#include "perftrack/import/llvm_statistic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <perftrack/error.hpp>

#include "perftrack/text/scan.hpp"

namespace perftrack::importing {
namespace {

// How the name or the description of a statistic starts, if it is not a count.
constexpr std::string_view kStartsOfValues[] = {
    // The conventions, which a user's own passes are likely to follow too.
    "Max", "Largest", "The maximum ",
    // Other maxima, by name.
    "ChildrenMaxRSS", "FoundProfiledCalleeMaxDepth",
    "IsValueFullyAvailableInBlockNumSpeculationsMax", "NegatorMax", "NumGVNMaxIterations",
    "StatepointMaxSlotsRequired", "TailCallMaxTailCallPath",
    // Other maxima, by description.
    "Length of the longest ", "Negator: Maximal ",
    "Number of blocks speculated as available in IsValueFullyAvailableInBlock(), max",
    // Ratios.
    "NumSourceLinesPerSecond", "PercentReachableBlocks", "The % of "};

constexpr std::string_view kCountNamedLikeAMaximum = "MaxBBSpeculationCutoffReachedTimes";

// Swift describes these as it does its totals, so only their category tells them apart.
constexpr std::string_view kCategoryOfMaxima = "Constraint solver largest system";

bool IsCount(std::string_view category, std::string_view key) {
  if (key == kCountNamedLikeAMaximum) return true;
  return category != kCategoryOfMaxima &&
         std::none_of(std::begin(kStartsOfValues), std::end(kStartsOfValues),
                      [&](std::string_view start) { return key.starts_with(start); });
}

}  // namespace

void AddLlvmStatistic(Sum& sum, std::string_view category, std::string_view key,
                      std::uint64_t number) {
  if (IsCount(category, key)) return sum.Add(Record{category, key, number});
  if (number > INT64_MAX) {
    throw Error(fmt::format("the value of {} is over {}", text::Excerpt(key), INT64_MAX));
  }
  sum.AddNotAdditive(category, key, static_cast<std::int64_t>(number));
}

}  // namespace perftrack::importing
