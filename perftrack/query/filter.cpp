#include <fmt/format.h>
#include <regex.h>

#include <algorithm>
#include <perftrack/tools/filter.hpp>

#include "perftrack/text/scan.hpp"

namespace perftrack {
namespace {

// Unlike std::regex, the C library's matcher does not recurse for each byte of a key.
class Regex {
 public:
  explicit Regex(const std::string& pattern) {
    const auto refuse = [&](std::string_view cause) {
      throw Error(fmt::format("bad regular expression {}: {}", text::Excerpt(pattern), cause));
    };
    if (pattern.find('\0') != std::string::npos) refuse("it holds a zero byte");
    for (std::size_t i = 0; i + 1 < pattern.size(); ++i) {
      // regcomp would take these for plain letters, and so match the wrong keys.
      if (pattern[i] == '\\' && (pattern[++i] == 'd' || pattern[i] == 'D')) {
        refuse(R"(POSIX has no \d or \D; write [0-9] or [^0-9])");
      }
    }
    if (const int error = regcomp(&compiled_, pattern.c_str(), REG_EXTENDED | REG_NOSUB)) {
      char cause[128];
      regerror(error, &compiled_, cause, sizeof cause);
      refuse(cause);
    }
  }
  Regex(const Regex&) = delete;
  Regex& operator=(const Regex&) = delete;
  ~Regex() { regfree(&compiled_); }

  // The bounds let it read past zero bytes. Sanitizers want the terminator all the same.
  bool Matches(const std::string& key) const {
    regmatch_t bounds{0, static_cast<regoff_t>(key.size())};
    return regexec(&compiled_, key.c_str(), 1, &bounds, REG_STARTEND) == 0;
  }

 private:
  regex_t compiled_{};
};

std::function<bool(std::string_view)> Matcher(const std::string& pattern) {
  if (pattern.empty()) return {};
  if (pattern.find_first_of(R"(\^$.|?*+()[]{})") == std::string::npos) {
    return [pattern](std::string_view key) { return key.find(pattern) != std::string_view::npos; };
  }
  return [regex = std::make_shared<const Regex>(pattern)](std::string_view key) {
    return regex->Matches(std::string(key));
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
