// Any text, as a tally of its lines. See docs/importing.md.
#include <fmt/format.h>

#include "perftrack/import/readers.hpp"
#include "perftrack/import/tally.hpp"
#include "perftrack/model/arithmetic.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack::importing {
namespace {

// Whether the digits after `before` may be only the end of a number: -5, 1.5, .5, 1e5, 1,500.
bool EndsOtherNumber(std::string_view before, std::string_view digits) {
  if (before.empty()) return false;
  const char mark = before.back();
  const char previous = before.size() > 1 ? before[before.size() - 2] : ' ';
  if (text::IsDigit(previous)) {
    return mark == '.' || mark == 'e' || mark == 'E' ||
           ((mark == ',' || mark == '_' || mark == '\'') && digits.size() == 3);
  }
  if (mark == '+' || mark == '-') {
    const std::string_view mantissa = before.substr(0, before.size() - 1);
    if (previous == 'e' || previous == 'E') return EndsOtherNumber(mantissa, digits);
  }
  const bool starts_word =
      std::string_view(" \t=:,;([{<|\"'").find(previous) != std::string_view::npos;
  return starts_word && (mark == '-' || mark == '.');
}

// Whether the digits at `start` are in a word such as 0xff, 0x1a5 or 0b101.
bool IsInOtherBase(std::string_view line, std::size_t start) {
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  while (start > 0 && (is_letter(line[start - 1]) || text::IsDigit(line[start - 1]))) --start;
  const std::string_view word = line.substr(start);
  if (word.size() < 3 || word[0] != '0') return false;
  const int base = word[1] | 0x20;
  return base == 'x' || ((base == 'b' || base == 'o') && text::IsDigit(word[2]));
}

// Just past the last digit that is not part of a terminal's colour code, or 0.
std::size_t EndOfLastNumber(std::string_view line) {
  for (std::size_t end = line.size(); end > 0; --end) {
    if (!text::IsDigit(line[end - 1])) continue;
    const std::size_t bracket = line.find_last_not_of("0123456789;", end - 1);
    if (bracket == std::string_view::npos || !line.substr(0, bracket + 1).ends_with("\x1b["))
      return end;
    end = bracket;
  }
  return 0;
}

std::uint64_t Weight(std::string_view line) {
  const std::size_t end = EndOfLastNumber(line);
  std::size_t start = end;
  while (start > 0 && text::IsDigit(line[start - 1])) --start;
  const std::string_view digits = line.substr(start, end - start);
  if (digits.empty()) return text::TrimEnd(line).empty() ? 0 : 1;
  const auto weight = text::Parse<std::uint64_t>(digits);
  if (!weight || EndsOtherNumber(line.substr(0, start), digits) || IsInOtherBase(line, start)) {
    throw Error(fmt::format("the last number in {} must be plain digits, from 0 to {}",
                            text::Excerpt(line), UINT64_MAX));
  }
  return *weight;
}

}  // namespace

bool ImportLines(Source& source) {
  using Counts = Tally<std::uint64_t>;
  const auto count = [](const Line& line, Counts& tally) { ++tally[line.text]; };
  const auto weigh = [](const Line& line, Counts& tally) {
    model::AddTo(tally[line.text], Weight(line.text));
  };
  const auto keep = [&](std::string_view line, std::uint64_t total) {
    source.sum.Add(Record{"lines", line, total});
  };
  if (source.options.weighted) {
    TallyLines<std::uint64_t>(source.file, weigh, keep);
  } else {
    TallyLines<std::uint64_t>(source.file, count, keep);
  }
  return true;
}

}  // namespace perftrack::importing
