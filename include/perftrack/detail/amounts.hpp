// From C++ numbers and durations to the piece that is a count, a value or an index.
#ifndef PERFTRACK_DETAIL_AMOUNTS_HPP_
#define PERFTRACK_DETAIL_AMOUNTS_HPP_

#include <perftrack/detail/pieces.hpp>

namespace perftrack {
namespace detail {

template <class Number, If<IsInteger<Number>::value> = 0>
PERFTRACK_ALWAYS_INLINE_ Piece AmountOf(Number number, Rank<3>) noexcept {
  // A number that is wider than the piece is held to its range.
  using Word = typename std::conditional<(sizeof number < 8), long long, Number>::type;
  const Word word = number;
  if (word < Word(1) && word != 0) {
    return perftrack_word(static_cast<uint64_t>(word < Word(INT64_MIN) ? Word(INT64_MIN) : word),
                          PERFTRACK_SIGNED_);
  }
  return perftrack_word(
      (word >> 32 >> 32) != 0 ? UINT64_MAX : static_cast<uint64_t>(word),
      sizeof word == 8 && Word(-1) < Word(1) ? PERFTRACK_SIGNED_ : PERFTRACK_UNSIGNED_);
}

template <class Number, If<std::is_floating_point<Number>::value> = 0>
PERFTRACK_ALWAYS_INLINE_ Piece AmountOf(Number number, Rank<3>) noexcept {
  return Prepare(static_cast<double>(number));
}

template <class Enum, If<std::is_enum<Enum>::value> = 0>
PERFTRACK_ALWAYS_INLINE_ Piece AmountOf(Enum value, Rank<3>) noexcept {
  return AmountOf(static_cast<typename std::underlying_type<Enum>::type>(value), Rank<3>());
}

// A std::chrono::duration, known by its shape because <chrono> is slow to include.
template <class Duration, class Period = typename Duration::period,
          class Count = decltype(std::declval<const Duration&>().count())>
PERFTRACK_ALWAYS_INLINE_ Piece AmountOf(const Duration& duration, Rank<2>) noexcept {
  constexpr double kNanoseconds =
      1e9 * static_cast<double>(Period::num) / static_cast<double>(Period::den);
  const double real = static_cast<double>(duration.count()) * kNanoseconds;
  const bool whole = std::is_integral<Count>::value && 1000000000 % Period::den == 0 &&
                     (kNanoseconds <= 1 || (real > -9e18 && real < 9e18));
  return whole ? AmountOf(static_cast<int64_t>(duration.count()) * Period::num *
                              (1000000000 / Period::den),
                          Rank<3>())
               : Prepare(real);
}

// A class that converts to a number, such as an atomic.
template <class Class, class Number = decltype(+std::declval<const Class&>()),
          If<std::is_arithmetic<Number>::value> = 0>
PERFTRACK_ALWAYS_INLINE_ Piece AmountOf(const Class& object, Rank<1>) noexcept {
  return AmountOf(+object, Rank<3>());
}

template <class Other>
Piece AmountOf(const Other&, Rank<0>) noexcept {
  static_assert(sizeof(Other) == 0, "A count or a value is a number or a std::chrono::duration.");
  return Piece();
}

template <class Number>
PERFTRACK_ALWAYS_INLINE_ Piece Amount(const Number& number) noexcept {
  return AmountOf(number, Rank<3>());
}

template <class Number>
PERFTRACK_ALWAYS_INLINE_ Piece Index(Number number) noexcept {
  static_assert(IsInteger<Number>::value || std::is_enum<Number>::value, "An index is an integer.");
  return Amount(number);
}

}  // namespace detail
}  // namespace perftrack

#endif  // PERFTRACK_DETAIL_AMOUNTS_HPP_
