#include "perftrack/text/scan.hpp"

#include <algorithm>
#include <cstdint>
#include <perftrack/error.hpp>

#include "perftrack/text/escape.hpp"

namespace perftrack::text {
namespace {

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::find_if_not(text.begin(), text.end(), IsDigit));
  text.remove_prefix(digits.size());
  return digits;
}

// What follows the digits of a number: nothing, or such as "e-6".
std::optional<std::int64_t> ParseExponent(std::string_view text) {
  if (text.empty()) return 0;
  if (!Consume(text, "e") && !Consume(text, "E")) return std::nullopt;
  const bool negative = !Consume(text, "+") && Consume(text, "-");
  const auto magnitude = Parse<std::uint32_t>(text);
  if (!magnitude) return std::nullopt;
  return negative ? -std::int64_t{*magnitude} : std::int64_t{*magnitude};
}

}  // namespace

std::optional<Decimal> ParseDecimal(std::string_view text, int scale) {
  const int sign = Consume(text, "-") ? -1 : 1;
  const std::string_view whole = TakeDigits(text);
  const std::string_view fraction = Consume(text, ".") ? TakeDigits(text) : "0";
  const auto exponent = ParseExponent(text);
  if (whole.empty() || fraction.empty() || !exponent) return std::nullopt;

  Decimal number;
  const auto append = [&](int base, int digit) {
    return !__builtin_mul_overflow(number.nearest, base, &number.nearest) &&
           !__builtin_add_overflow(number.nearest, sign * digit, &number.nearest);
  };
  std::int64_t before_point = std::ssize(whole) + *exponent + scale;
  for (const std::string_view digits : {whole, fraction}) {
    for (const char digit : digits) {
      if (before_point > 0 && !append(10, digit - '0')) return std::nullopt;
      if (before_point == 0 && digit >= '5' && !append(1, 1)) return std::nullopt;
      if (before_point <= 0 && digit != '0') number.exact = false;
      --before_point;
    }
  }
  for (; before_point > 0 && number.nearest != 0; --before_point) {
    if (!append(10, 0)) return std::nullopt;
  }
  return number;
}

std::string Excerpt(std::string_view bytes) {
  constexpr std::size_t kShown = 80;
  return '"' + Escape(bytes.substr(0, kShown)) + (bytes.size() > kShown ? "...\"" : "\"");
}

std::string_view WithoutByteOrderMark(std::string_view start) {
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    throw Error("is UTF-16 text; save it as UTF-8");
  }
  Consume(start, "\xef\xbb\xbf");
  return start;
}

}  // namespace perftrack::text
