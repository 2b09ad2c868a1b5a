#include "perftrack/text/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

namespace perftrack::text {
namespace {

int DecimalsFor(double number, int digits) {
  const double size = std::abs(number);
  return std::max(0, digits - (size >= 99.95 ? 3 : size >= 9.995 ? 2 : 1));
}

std::string Scaled(double number, int digits, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; std::abs(number) >= 999.5 && unit + 1 != units.end(); ++unit) number /= 1000;
  const bool whole = unit == units.begin() && number == std::round(number);
  return fmt::format("{:.{}f}{}", number, whole ? 0 : DecimalsFor(number, digits), *unit);
}

}  // namespace

std::string Duration(double nanoseconds, int digits) {
  return Scaled(nanoseconds, digits, {"ns", "us", "ms", "s", "ks"});
}

std::string Quantity(double number, int digits) {
  return Scaled(number, digits, {"", "k", "M", "G", "T", "P"});
}

double Percent(double part, double whole) { return whole == 0 ? 0 : 100 * part / whole; }

}  // namespace perftrack::text
