#include <fmt/format.h>

#include <algorithm>
#include <perftrack/tools/filter.hpp>

#include "perftrack/query/regex.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack {
namespace {

std::function<bool(std::string_view)> Matcher(const std::string& pattern) {
  if (pattern.empty()) return {};
  if (pattern.find_first_of(R"(\^$.|?*+()[]{})") == std::string::npos) {
    return [pattern](std::string_view key) { return key.find(pattern) != std::string_view::npos; };
  }
  return [regex = std::make_shared<const query::Regex>(pattern)](std::string_view key) {
    return regex->Matches(key);
  };
}

}  // namespace

Filter::Filter(std::vector<std::string> categories, std::string pattern)
    : categories_(std::move(categories)),
      pattern_(std::move(pattern)),
      matches_(Matcher(pattern_)) {}

bool Filter::Keeps(const Record& record) const {
  return (categories_.empty() || std::find(categories_.begin(), categories_.end(),
                                           record.category) != categories_.end()) &&
         (!matches_ || matches_(record.key));
}

Snapshot Filter::Apply(const Snapshot& snapshot) const {
  if (categories_.empty() && !matches_) return snapshot;
  return snapshot.Select([this](const Record& record) { return Keeps(record); });
}

std::vector<std::string> Filter::Misses(std::span<const Snapshot> snapshots) const {
  const auto in_none = [&](const auto& holds) {
    return std::none_of(snapshots.begin(), snapshots.end(), holds);
  };
  if (in_none([](const Snapshot& snapshot) { return !snapshot.empty(); })) {
    return {"the input holds no records"};
  }
  std::vector<std::string> misses;
  for (const std::string& category : categories_) {
    if (in_none([&](const Snapshot& snapshot) { return !snapshot.records(category).empty(); })) {
      misses.push_back("the input has no category " + text::Excerpt(category));
    }
  }
  const auto has_match = [&](const Snapshot& snapshot) {
    return std::any_of(snapshot.begin(), snapshot.end(), [&](const Record& r) { return Keeps(r); });
  };
  const bool has_candidates = categories_.empty() || misses.size() < categories_.size();
  if (matches_ && has_candidates && in_none(has_match)) {
    misses.push_back(fmt::format("no key{} matches {}",
                                 categories_.empty() ? "" : " in the chosen categories",
                                 text::Excerpt(pattern_)));
  }
  return misses;
}

}  // namespace perftrack
