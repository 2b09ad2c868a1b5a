// Sums that stop at the end of their range instead of wrapping.
#ifndef PERFTRACK_MODEL_ARITHMETIC_HPP_
#define PERFTRACK_MODEL_ARITHMETIC_HPP_

#include <cstdint>
#include <perftrack/distribution.hpp>

namespace perftrack::model {

constexpr Int128 kInt128Max = (Int128{INT64_MAX} << 64) | UINT64_MAX;
constexpr Int128 kHighestCost = kInt128Max / 2;  // That Record::cost_fs can hold.

inline void AddTo(std::uint64_t& sum, std::uint64_t addend) {
  if (__builtin_add_overflow(sum, addend, &sum)) sum = UINT64_MAX;
}

inline void AddTo(Int128& sum, Int128 addend) {
  if (__builtin_add_overflow(sum, addend, &sum)) sum = addend < 0 ? -kInt128Max : kInt128Max;
}

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_ARITHMETIC_HPP_
