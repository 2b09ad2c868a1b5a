// A difference as reports show it.
#ifndef PERFTRACK_QUERY_COMPARISON_HPP_
#define PERFTRACK_QUERY_COMPARISON_HPP_

#include <perftrack/tools/query.hpp>

#include "perftrack/query/delta.hpp"

namespace perftrack::query {

class Comparison {
 public:
  // Shows the `top` largest changes, or all if it is 0.
  Comparison(const Snapshot& before, const Snapshot& after, Splits by, std::size_t top,
             std::optional<Order> order);

  const Snapshot& before() const { return sides_[0]; }
  const Snapshot& after() const { return sides_[1]; }

  // Of every category, whether it changed or not, ranked as the keys are.
  std::span<const Delta> totals() const { return totals_; }

  std::size_t shown() const { return shown_; }
  std::size_t left_out() const { return changes_.size() - shown_; }
  Delta Key(std::size_t rank) const { return DeltaOf(changes_[rank]); }

  // What both sides are divided by, or empty.
  std::string_view per() const { return divisors_[0] ? divisors_[1].name() : ""; }

  // From `first_rank` on, the few keys that changed most for their size, if by half or more.
  std::vector<Delta> Standouts(std::size_t first_rank) const;

 private:
  Delta DeltaOf(model::RecordPair pair) const;
  std::vector<model::RankedPair> Rank(std::size_t top, std::optional<Order> order) const;

  Splits by_;
  std::array<Snapshot, 2> sides_;
  std::array<Divisors, 2> divisors_;
  std::vector<model::RankedPair> changes_;
  std::size_t shown_;
  std::vector<Delta> totals_;
};

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_COMPARISON_HPP_
