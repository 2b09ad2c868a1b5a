// Taking text apart, the same in every locale.
#ifndef PERFTRACK_TEXT_SCAN_HPP_
#define PERFTRACK_TEXT_SCAN_HPP_

#include <charconv>
#include <optional>
#include <perftrack/distribution.hpp>
#include <string>
#include <string_view>

namespace perftrack::text {

constexpr bool IsDigit(char byte) { return byte >= '0' && byte <= '9'; }

constexpr bool IsSpace(char byte) {
  return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

constexpr std::string_view TrimStart(std::string_view text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  return text;
}

constexpr std::string_view TrimEnd(std::string_view text) {
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return text;
}

// Removes `prefix` and returns true, if the text starts with it.
constexpr bool Consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// What follows the last slash.
constexpr std::string_view BaseName(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

// The number that the whole text spells, if it is in range.
template <class Number>
std::optional<Number> Parse(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

struct Decimal {
  Int128 nearest = 0;
  bool exact = true;
};

// A number in JSON's notation, times ten to the power `scale`, with no loss through a double.
// Nothing if it is no number or needs more than 128 bits.
std::optional<Decimal> ParseDecimal(std::string_view text, int scale = 0);

// A user's text for a message: escaped, in quotes, and cut if it is long.
std::string Excerpt(std::string_view bytes);

// The start of a file without its UTF-8 byte order mark. Throws Error on that of UTF-16.
std::string_view WithoutByteOrderMark(std::string_view start);

}  // namespace perftrack::text

#endif  // PERFTRACK_TEXT_SCAN_HPP_
