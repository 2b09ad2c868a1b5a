// The figures of one key, or the totals of one category and kind, before and after.
#ifndef PERFTRACK_QUERY_DELTA_HPP_
#define PERFTRACK_QUERY_DELTA_HPP_

#include <boost/container/static_vector.hpp>

#include "perftrack/model/changes.hpp"

namespace perftrack::query {

constexpr bool AddsUp(Figure figure) { return figure <= Figure::kTime; }

// Whether the figure is in nanoseconds.
constexpr bool IsDuration(Kind kind, Figure figure) {
  return figure == Figure::kTime || (figure != Figure::kCount && kind != Kind::kValue);
}

struct Side {
  bool present = false;
  bool lower_bound = false;
  Int128 open = 0;
  double variance = 0;        // Of a sampled scope's estimate.
  std::uint64_t divisor = 0;  // See Delta::per.
  std::array<std::optional<Int128>, std::size(kFigures)> figures{};

  std::optional<Int128>& operator[](Figure figure) {
    return figures[static_cast<std::size_t>(figure)];
  }
  const std::optional<Int128>& operator[](Figure figure) const {
    return figures[static_cast<std::size_t>(figure)];
  }
  Int128 OrZero(Figure figure) const { return (*this)[figure].value_or(0); }
};

struct Delta {
  std::string_view category{};
  std::string_view key{};
  std::string_view module{};
  Kind kind = Kind::kEvent;
  Side before{};
  Side after{};
  const Context* context = nullptr;
  // After Per, the figures that add up are compared as ratios, each side's to its own divisor.
  bool per = false;

  double variance() const { return before.variance + after.variance; }

  // Unset unless the figure is compared as a ratio, and that side has it and a divisor.
  std::optional<double> Ratio(const Side& side, Figure figure) const;

  // The same with whole numbers in the place of ratios: each side times the other's divisor.
  Delta CrossMultiplied() const;

  // Whether either side has it.
  bool Has(Figure figure) const { return before[figure] || after[figure]; }

  // What a report gives for one side. Without the key, a figure that adds up is 0.
  std::optional<Int128> Of(const Side& side, Figure figure) const {
    return !side.present && AddsUp(figure) && Has(figure) ? 0 : side[figure];
  }

  // A side that lacks the figure counts as 0.
  Int128 Rise(Figure figure) const;

  // How much of a rise or fall may be an error of measurement.
  Int128 Margin(Figure figure) const;

  // 1 for a rise and -1 for a fall, or 0 within the margin. After Per, it is that of the ratio.
  int Direction(Figure figure) const;

  // "new", "vanished", "changed" or "same".
  std::string_view status() const;

  // Which sides had calls open, or have lower bounds: "before", "after", "both" or empty.
  std::string_view open_sides() const;
  std::string_view lower_bound_sides() const;

  // The figures that people are shown, a row for each: those that changed, or else the one that
  // matters most for the kind. That one comes first.
  boost::container::static_vector<Figure, std::size(kFigures)> ShownFigures() const;
};

Delta KeyDelta(model::RecordPair pair, Splits by);

// The product, which stops at the end of the range instead of wrapping.
Int128 Times(Int128 figure, std::uint64_t factor);

// Of every category and kind on either side, in the order of a snapshot.
std::vector<Delta> TotalDeltas(const Snapshot& before, const Snapshot& after);

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_DELTA_HPP_
