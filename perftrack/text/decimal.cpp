#include "perftrack/text/decimal.hpp"

namespace perftrack::text {
namespace {

void WriteDigits(Output& out, std::string_view digits, std::size_t decimals) {
  const std::size_t whole = digits.size() > decimals ? digits.size() - decimals : 0;
  out.Write(whole == 0 ? "0" : digits.substr(0, whole));
  const std::size_t end = digits.find_last_not_of('0') + 1;
  if (end <= whole) return;
  out.Write('.');
  for (std::size_t size = digits.size(); size < decimals; ++size) out.Write('0');
  out.Write(digits.substr(whole, end - whole));
}

}  // namespace

void WriteDecimal(Output& out, Int128 number, std::size_t decimals) {
  // Formatting 128 bits is several times slower.
  if (number >= 0 && number <= UINT64_MAX) {
    const fmt::format_int digits(static_cast<std::uint64_t>(number));
    return WriteDigits(out, {digits.data(), digits.size()}, decimals);
  }
  if (number < 0) out.Write('-');
  WriteDigits(out, fmt::format("{}", number).substr(number < 0 ? 1 : 0), decimals);
}

}  // namespace perftrack::text
