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

// What changes are ranked by.
inline auto SizeOfChange(double time, Int128 count) {
  return std::pair(std::abs(time), std::max(count, -count));
}

// Of records of one kind.
struct Totals {
  Int128 count = 0;
  Int128 cost_fs = 0;
  Int128 scope_ns = 0;  // For timers this is self time, because nested totals overlap.
  double variance = 0;

  void Add(const Record& record) {
    count += record.count;
    if (record.kind == Kind::kEvent) {
      AddTo(cost_fs, record.cost_fs);
    } else if (record.kind == Kind::kTimer) {
      AddTo(scope_ns, record.measures->self_ns);
    } else if (record.kind == Kind::kSampled) {
      AddTo(scope_ns, record.measures->estimate_ns);
      variance += static_cast<double>(record.measures->variance);
    }
  }

  std::uint64_t saturated_count() const {
    return static_cast<std::uint64_t>(std::min<Int128>(count, UINT64_MAX));
  }
  double nanoseconds() const {
    return static_cast<double>(cost_fs) / 1e6 + static_cast<double>(scope_ns);
  }
};

inline Totals AddUp(std::span<const Record> records) {
  Totals totals;
  for (const Record& record : records) totals.Add(record);
  return totals;
}

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_TOTALS_HPP_
