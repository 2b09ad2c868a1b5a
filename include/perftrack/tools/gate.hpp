// A check for CI on counts, which unlike times are the same from run to run.
#ifndef PERFTRACK_TOOLS_GATE_HPP_
#define PERFTRACK_TOOLS_GATE_HPP_

#include <perftrack/snapshot.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace perftrack {

// The total count of one kind of record in a category, which rose by too much.
struct PERFTRACK_CXX_API Breach {
  std::string category{};
  Kind kind = Kind::kEvent;
  std::uint64_t before = 0;
  std::uint64_t after = 0;

  // Such as "GC: the event count rose from 100 to 112 (+12%)".
  std::string Describe() const;
};

class PERFTRACK_CXX_API Gate {
 public:
  // `percent` is the rise to allow, such as "2.5" or "2.5%". It is text because a double could
  // not hold it exactly. Throws Error unless it is 0 or more, with at most nine decimals.
  explicit Gate(std::string_view percent);

  // The totals that rose by more, or from zero. The sampled VM categories are left out.
  std::vector<Breach> Check(const Snapshot& before, const Snapshot& after) const;

 private:
  Int128 billionths_;  // Of a percent.
};

}  // namespace perftrack

#endif  // PERFTRACK_TOOLS_GATE_HPP_
