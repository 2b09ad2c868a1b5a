#include "perftrack/import/margin.hpp"

#include <algorithm>

#include "perftrack/text/scan.hpp"

namespace perftrack::importing {
namespace {

// Removes a number and the spaces that pad it, if the text starts with one.
bool ConsumeNumber(std::string_view& text) {
  const std::size_t start = text.find_first_not_of(' ');
  if (start == std::string_view::npos || !text::IsDigit(text[start])) return false;
  text.remove_prefix(std::min(text.find_first_not_of("0123456789", start), text.size()));
  return true;
}

}  // namespace

std::string_view WithoutMargin(std::string_view line, std::string_view margin) {
  std::string_view rest = line;
  while (!margin.empty()) {
    if (ConsumeNumber(margin)) {
      if (!ConsumeNumber(rest)) return line;
      continue;
    }
    if (rest.empty() && text::TrimEnd(margin).empty()) break;
    // A whole run of spaces at once, or ConsumeNumber would scan it again for each.
    const std::string_view same =
        margin.substr(0, std::max<std::size_t>(margin.find_first_not_of(' '), 1));
    if (!text::Consume(rest, same)) return line;
    margin.remove_prefix(same.size());
  }
  return rest;
}

}  // namespace perftrack::importing
