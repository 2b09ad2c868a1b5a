// The figures of a category, as every report adds them up.
#ifndef PERFTRACK_MODEL_TOTALS_HPP_
#define PERFTRACK_MODEL_TOTALS_HPP_

#include <algorithm>
#include <cmath>
#include <perftrack/record.hpp>
#include <span>
#include <utility>

#include "perftrack/model/arithmetic.hpp"

namespace perftrack::model {

inline bool IsScope(Kind kind) { return kind == Kind::kTimer || kind == Kind::kSampled; }

// Half the width of an estimate's 95% confidence interval.
inline double Margin(double variance) { return 1.96 * std::sqrt(std::max(variance, 0.0)); }

// A scope's total time, with that of its open calls.
inline Int128 TotalNanoseconds(const Record& scope) {
  if (scope.kind == Kind::kSampled) return scope.measures->estimate_ns;
  Int128 total = scope.measures->values.sum();
  AddTo(total, scope.measures->open_ns);
  return total;
}

inline Int128 WholeNanoseconds(Int128 fs) { return (fs / 500'000 + 1) / 2; }

inline bool HasSum(const Record& record) {
  return record.kind == Kind::kValue && record.measures->not_additive == 0;
}

// False for a sampled scope that was only counted, because no observer ran.
inline bool IsObserved(const Measures& sampled) {
  return sampled.estimate_ns != 0 || sampled.variance != 0;
}

// Of records of one kind.
struct Totals {
  Int128 count = 0;
  Int128 sum = 0;  // Of values.
  Int128 cost_fs = 0;
  Int128 self_ns = 0;  // Scopes add up by self time, because nested totals overlap.
  double variance = 0;
  Int128 open = 0;
  bool nesting_known = true;  // If not, the timers have no total.
  bool has_sum = false;

  void Add(const Record& record) {
    count += record.count;
    if (record.kind == Kind::kEvent) AddTo(cost_fs, record.cost_fs);
    if (HasSum(record)) AddTo(sum, record.measures->values.sum());
    has_sum |= HasSum(record);
    if (!IsScope(record.kind)) return;
    AddTo(self_ns, record.measures->self_ns);
    variance += static_cast<double>(record.measures->variance);
    open += record.measures->open;
    nesting_known &= record.measures->unknown_nesting == 0;
  }

  // Like IsObserved.
  bool observed() const { return self_ns != 0 || variance != 0; }

  std::uint64_t saturated_count() const {
    return static_cast<std::uint64_t>(std::min<Int128>(count, UINT64_MAX));
  }
  double nanoseconds() const {
    return nesting_known ? static_cast<double>(cost_fs) / 1e6 + static_cast<double>(self_ns) : 0;
  }
};

inline Totals AddUp(std::span<const Record> records) {
  Totals totals;
  for (const Record& record : records) totals.Add(record);
  return totals;
}

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_TOTALS_HPP_
