// Which cost a category has: the user's price, else one measured in place, else a typical one.
#ifndef PERFTRACK_MODEL_PRICES_HPP_
#define PERFTRACK_MODEL_PRICES_HPP_

#include <algorithm>
#include <perftrack/snapshot.hpp>

#include "perftrack/model/totals.hpp"

namespace perftrack::model {

// The three sorts of CostSource.
enum class Basis : std::uint8_t { kGiven, kInPlace, kTypical };

inline Basis BasisOf(CostSource source) {
  switch (source) {
    case CostSource::kSet:
    case CostSource::kDlr:
    case CostSource::kFile:
      return Basis::kGiven;
    case CostSource::kInPlace:
      return Basis::kInPlace;
    default:
      return Basis::kTypical;
  }
}

inline std::span<const Price> PricesOf(const Origin& origin, std::string_view category) {
  const auto first = std::partition_point(origin.prices.begin(), origin.prices.end(),
                                          [&](const Price& p) { return p.category < category; });
  return {first, std::partition_point(first, origin.prices.end(),
                                      [&](const Price& p) { return p.category == category; })};
}

inline bool HasPrice(const Origin& origin, std::string_view category, Basis basis) {
  const std::span<const Price> prices = PricesOf(origin, category);
  return std::any_of(prices.begin(), prices.end(),
                     [&](const Price& price) { return BasisOf(price.source) == basis; });
}

// Whether a category, given by all its records, has scopes or events that were timed one by one.
// It then takes no typical price.
inline bool IsMeasuredInPlace(std::span<const Record> category, const Origin& origin) {
  return !category.empty() && (IsScope(category.back().kind) ||
                               HasPrice(origin, category.back().category, Basis::kInPlace));
}

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_PRICES_HPP_
