// A check for CI: did anything rise by too much, and does the comparison prove that?
#ifndef PERFTRACK_TOOLS_GATE_HPP_
#define PERFTRACK_TOOLS_GATE_HPP_

#include <optional>
#include <perftrack/diff.hpp>
#include <perftrack/tools/filter.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace perftrack {

// A figure that rose by too much.
struct PERFTRACK_CXX_API Breach {
  std::string category{};
  Kind kind = Kind::kEvent;
  Int128 before = 0;
  Int128 after = 0;
  std::optional<std::string> key{};  // Unset for the category's total.
  Figure figure = Figure::kCount;
  double limit = 0;  // In percent.
  // The old total of the category, if the limit is a share of that, as it is for a new key.
  std::optional<Int128> old_total{};
  // After Per, a count, sum or time is checked as a ratio. These are then the divisor's name and
  // its count on each side.
  std::string divisor{};
  std::uint64_t divisor_before = 1;
  std::uint64_t divisor_after = 1;

  // Such as `GC: "minor": the event count rose from 100 to 112 (+12%), which is more than 5%`.
  std::string Describe() const;
};

struct Verdict {
  std::vector<Breach> breaches{};
  std::vector<std::string> doubts{};  // Why the comparison proves nothing.

  // As `perftrack diff` exits: 2 with a doubt, or else 1 with a breach, or else 0.
  int status() const { return !doubts.empty() ? 2 : !breaches.empty() ? 1 : 0; }
};

struct GateOptions {
  std::vector<Figure> on{};      // If empty, counts and the sums of values.
  std::uint64_t min_change = 0;  // A smaller rise passes. It is in each figure's own unit.
  Filter filter{};
};

class PERFTRACK_CXX_API Gate {
 public:
  // `percent` is the rise to allow, such as "2.5" or "2.5%". It is text because a double could
  // not hold it exactly. Throws Error unless it is 0 or more, with at most nine decimals.
  explicit Gate(std::string_view percent, GateOptions options = {});

  // Give it whole snapshots, and the filter in the options: it must tell a true zero from a run
  // that recorded nothing. The sampled VM categories are left out. If both have been through Per,
  // it checks the ratios.
  Verdict Judge(const Snapshot& before, const Snapshot& after) const;

 private:
  Int128 billionths_;  // Of a percent.
  GateOptions options_;
};

}  // namespace perftrack

#endif  // PERFTRACK_TOOLS_GATE_HPP_
