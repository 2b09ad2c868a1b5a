#include "perftrack/present/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "perftrack/text/width.hpp"

namespace perftrack::present {
namespace {

double Fraction(double part, double whole) {
  return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 0;
}

// The nearest whole number of steps, of which `steps` make the whole. Multiplying first keeps an
// exact half exact, so that it always rounds up.
int Steps(double part, double whole, int steps) {
  return whole > 0 ? (static_cast<int>(std::clamp(part, 0.0, whole) * 2 * steps / whole) + 1) / 2
                   : 0;
}

}  // namespace

void Cell::Set(std::string_view text, double value) {
  size_ = text.copy(bytes_.data(), kCapacity);
  width_ = text::DisplayWidth(this->text());
  value_ = value;
}

void Cell::SetCount(Int128 count, bool with_sign) {
  Set(with_sign && count != 0 ? fmt::format("{:+}", count) : fmt::to_string(count),
      static_cast<double>(count));
}

void Cell::SetLowerBound(Int128 count) {
  Set(fmt::format(">={}", count), static_cast<double>(count));
}

void Cell::SetPercent(double part, double whole) {
  // In whole tenths, because this runs for every row and formatting a double is slow.
  const int tenths = Steps(part, whole, 1000);
  char* end = std::to_chars(bytes_.data(), bytes_.data() + kCapacity / 2, tenths / 10).ptr;
  *end++ = '.';
  *end++ = static_cast<char>('0' + tenths % 10);
  *end++ = '%';
  size_ = width_ = end - bytes_.data();
  value_ = part;
}

void Cell::SetBar(double part, double whole) {
  constexpr int kColumns = 10;
  constexpr std::array kEighths{"▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  Set("", Fraction(part, whole));
  for (int left = Steps(part, whole, kColumns * 8); left > 0; left -= 8) {
    AppendGlyph(kEighths.at(std::min(left, 8) - 1));
  }
}

void Cell::SetSparkline(std::span<const double> heights) {
  constexpr std::array kGlyphs{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  Set("");
  const double highest = heights.empty() ? 0 : *std::max_element(heights.begin(), heights.end());
  if (highest == 0) return;
  for (const double height : heights.first(std::min(heights.size(), kLongestSparkline))) {
    AppendGlyph(kGlyphs.at(height == 0 ? 0 : std::max(1, Steps(height, highest, 7))));
  }
}

void Cell::AppendGlyph(std::string_view glyph) {
  size_ += glyph.copy(bytes_.data() + size_, kCapacity - size_);
  ++width_;
}

std::string Indentation(std::size_t depth) {
  constexpr std::size_t kDeepest = 12;
  std::string dots;
  for (std::size_t i = 0; i < std::min(depth, kDeepest); ++i) dots += "· ";
  return depth > kDeepest ? fmt::format("{}({}) ", dots, depth) : dots;
}

}  // namespace perftrack::present
