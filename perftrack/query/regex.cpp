#include "perftrack/query/regex.hpp"

#include <fmt/format.h>

#include <boost/container/small_vector.hpp>
#include <perftrack/error.hpp>

#include "perftrack/text/scan.hpp"

namespace perftrack::query {

Regex::Regex(const std::string& pattern) {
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
  if (const int error = regcomp(&compiled_, pattern.c_str(), REG_EXTENDED)) {
    char cause[128];
    regerror(error, &compiled_, cause, sizeof cause);
    refuse(cause);
  }
}

std::optional<std::string_view> Regex::Search(std::string_view text, std::size_t groups) const {
  // REG_STARTEND lets it read past zero bytes. The copy is for sanitizers, which want a terminator.
  boost::container::small_vector<regmatch_t, 4> found(groups + 1);
  found[0] = {0, static_cast<regoff_t>(text.size())};
  if (regexec(&compiled_, std::string(text).c_str(), groups == 0 ? 0 : found.size(), found.data(),
              REG_STARTEND) != 0) {
    return std::nullopt;
  }
  if (groups == 0) return text;
  for (std::size_t i = 1; i < found.size(); ++i) {
    if (found[i].rm_so >= 0) return text.substr(found[i].rm_so, found[i].rm_eo - found[i].rm_so);
  }
  return std::nullopt;
}

}  // namespace perftrack::query
