#include <fmt/format.h>

#include <perftrack/tools/gate.hpp>

#include "perftrack/model/vm_categories.hpp"
#include "perftrack/text/escape.hpp"
#include "perftrack/text/scan.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack {
namespace {

constexpr int kDecimals = 9;
constexpr Int128 kHundredPercent = 100'000'000'000;

Int128 ParsePercent(std::string_view given) {
  const auto number =
      text::ParseDecimal(given.substr(0, given.size() - (given.ends_with('%') ? 1 : 0)), kDecimals);
  if (!number || !number->exact || number->nearest < 0) {
    throw Error(fmt::format("{} is not a percentage of 0 or more with at most nine decimals",
                            text::Excerpt(given)));
  }
  return number->nearest;
}

}  // namespace

std::string Breach::Describe() const {
  std::string sentence = fmt::format("{}: the {} count rose from {} to {}", text::Escape(category),
                                     KindName(kind), before, after);
  if (before == 0) return sentence;
  return fmt::format(
      "{} (+{:.6g}%)", sentence,
      text::Percent(static_cast<double>(after - before), static_cast<double>(before)));
}

Gate::Gate(std::string_view percent) : billionths_(ParsePercent(percent)) {}

std::vector<Breach> Gate::Check(const Snapshot& before, const Snapshot& after) const {
  std::vector<Breach> breaches;
  for (const std::string_view category : after.categories()) {
    if (model::IsVmCategory(category)) continue;
    for (const Kind kind : kKinds) {
      const std::uint64_t old_count = before.Total(category, kind);
      const std::uint64_t new_count = after.Total(category, kind);
      Int128 allowed = 0;
      if (__builtin_mul_overflow(Int128{old_count}, billionths_, &allowed)) continue;
      if ((Int128{new_count} - old_count) * kHundredPercent > allowed) {
        breaches.push_back({std::string(category), kind, old_count, new_count});
      }
    }
  }
  return breaches;
}

}  // namespace perftrack
