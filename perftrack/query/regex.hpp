#ifndef PERFTRACK_QUERY_REGEX_HPP_
#define PERFTRACK_QUERY_REGEX_HPP_

#include <regex.h>

#include <optional>
#include <string>
#include <string_view>

namespace perftrack::query {

// A POSIX extended regular expression. Unlike std::regex, the C library's matcher does not recurse
// for each byte of a key.
class Regex {
 public:
  // Throws Error if the pattern is not one.
  explicit Regex(const std::string& pattern);
  Regex(const Regex&) = delete;
  Regex& operator=(const Regex&) = delete;
  ~Regex() { regfree(&compiled_); }

  bool has_group() const { return compiled_.re_nsub != 0; }

  bool Matches(std::string_view text) const { return Search(text, 0).has_value(); }

  // The part of `text` that is the first group of the match to take part in it.
  std::optional<std::string_view> FirstGroup(std::string_view text) const {
    return Search(text, compiled_.re_nsub);
  }

 private:
  std::optional<std::string_view> Search(std::string_view text, std::size_t groups) const;

  regex_t compiled_{};
};

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_REGEX_HPP_
