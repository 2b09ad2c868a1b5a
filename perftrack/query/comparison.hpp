// A difference as reports show it.
#ifndef PERFTRACK_QUERY_COMPARISON_HPP_
#define PERFTRACK_QUERY_COMPARISON_HPP_

#include <perftrack/diff.hpp>

namespace perftrack::query {

// The figures of one key, or the totals of one category and kind.
struct Delta {
  std::string_view category{};
  std::string_view key{};
  std::string_view module{};
  Kind kind = Kind::kEvent;
  Int128 before = 0;
  Int128 after = 0;
  double ns_before = 0;
  double ns_after = 0;
  double variance = 0;  // Of the change in a sampled scope's estimate.
  Int128 open_before = 0;
  Int128 open_after = 0;
  bool nesting_known = true;  // If not, a category of timers has no time.

  Int128 count() const { return after - before; }
  bool has_time() const { return ns_before != 0 || ns_after != 0; }
  double nanoseconds() const { return ns_after - ns_before; }

  // "new", "vanished", "changed" or "same".
  std::string_view status() const;

  // Which sides had calls open: "before", "after", "both" or empty.
  std::string_view open_sides() const;
};

class Comparison {
 public:
  // Shows the `top` largest changes, or all if it is 0.
  Comparison(Difference difference, std::size_t top);

  const Snapshot& before() const { return difference_.before(); }
  const Snapshot& after() const { return difference_.after(); }

  // Of every category, whether it changed or not, ranked as the keys are.
  std::span<const Delta> totals() const { return totals_; }

  std::size_t shown() const { return shown_; }
  std::size_t left_out() const { return difference_.size() - shown_; }
  Delta Key(std::size_t rank) const;

 private:
  Difference difference_;
  std::size_t shown_;
  std::vector<Delta> totals_;
};

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_COMPARISON_HPP_
