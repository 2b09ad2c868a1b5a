#include "perftrack/text/natural_order.hpp"

#include <cctype>
#include <utility>

namespace perftrack::text {
namespace {

// Reads text as bytes and numbers.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) {}

  bool empty() const { return at_ == text_.size(); }

  // A number sorts among bytes as '0' does.
  std::pair<unsigned char, long double> Take() {
    // After a letter or a digit, a minus is a dash.
    const bool negative =
        text_[at_] == '-' && IsDigitAt(at_ + 1) &&
        (at_ == 0 || std::isalnum(static_cast<unsigned char>(text_[at_ - 1])) == 0);
    if (negative) ++at_;
    if (!IsDigitAt(at_)) return {text_[at_++], 0};
    long double value = 0;
    while (IsDigitAt(at_)) value = value * 10 + (text_[at_++] - '0');
    if (IsDigitAt(at_ + 1) && text_[at_] == '.') {
      long double unit = 1;
      for (++at_; IsDigitAt(at_); ++at_) value += (unit /= 10) * (text_[at_] - '0');
    }
    return {'0', negative ? -value : value};
  }

 private:
  bool IsDigitAt(std::size_t at) const {
    return at < text_.size() && text_[at] >= '0' && text_[at] <= '9';
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

bool NaturalOrder::operator()(std::string_view a, std::string_view b) const {
  Tokens first(a);
  Tokens second(b);
  while (!first.empty() && !second.empty()) {
    const auto x = first.Take();
    const auto y = second.Take();
    if (x != y) return x < y;
  }
  return first.empty() && second.empty() ? a < b : first.empty();
}

}  // namespace perftrack::text
