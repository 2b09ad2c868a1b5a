#include "perftrack/present/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "perftrack/query/section.hpp"
#include "perftrack/text/units.hpp"
#include "perftrack/text/width.hpp"

namespace perftrack::present {
namespace {

// The nearest whole number of steps, of which `steps` make the whole.
int Steps(double part, double whole, int steps) {
  return whole > 0 ? (static_cast<int>(std::clamp(part / whole, 0.0, 1.0) * 2 * steps) + 1) / 2 : 0;
}

}  // namespace

void Cell::Set(std::string_view text) {
  size_ = text.copy(bytes_.data(), kCapacity);
  width_ = text::DisplayWidth(this->text());
}

void Cell::SetCount(Int128 count, bool with_sign) {
  Set(with_sign && count != 0 ? fmt::format("{:+}", count) : fmt::format("{}", count));
}

void Cell::SetLowerBound(Int128 count) { Set(fmt::format(">={}", count)); }

void Cell::SetPercent(double part, double whole) {
  // In whole tenths, because this runs for every row and formatting a double is slow.
  const int tenths = Steps(part, whole, 1000);
  char* end = std::to_chars(bytes_.data(), bytes_.data() + kCapacity / 2, tenths / 10).ptr;
  *end++ = '.';
  *end++ = static_cast<char>('0' + tenths % 10);
  *end++ = '%';
  size_ = width_ = end - bytes_.data();
}

void Cell::SetBar(double part, double whole) {
  constexpr int kColumns = 10;
  constexpr std::array kEighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const int eighths = Steps(part, whole, kColumns * 8);
  std::string bar;
  for (int i = 0; i < eighths / 8; ++i) bar += "█";
  Set(bar + kEighths[eighths % 8]);
}

std::string TimeText(Kind kind, double nanoseconds, double variance, bool with_sign) {
  if (kind == Kind::kValue || (kind != Kind::kTimer && nanoseconds == 0 && variance == 0))
    return {};
  std::string time = kind == Kind::kTimer ? "" : "~";
  if (with_sign && nanoseconds > 0) time += '+';
  time += text::Duration(nanoseconds);
  if (kind == Kind::kSampled)
    time += " ±" + text::Duration(static_cast<double>(query::Margin(variance)));
  return time;
}

std::string Counted(Int128 count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Indentation(std::size_t depth) {
  constexpr std::size_t kDeepest = 12;
  std::string dots;
  for (std::size_t i = 0; i < std::min(depth, kDeepest); ++i) dots += "· ";
  return depth > kDeepest ? fmt::format("{}({}) ", dots, depth) : dots;
}

}  // namespace perftrack::present
