#ifndef PERFTRACK_QUERY_TIMER_TREE_HPP_
#define PERFTRACK_QUERY_TIMER_TREE_HPP_

#include <perftrack/snapshot.hpp>

namespace perftrack::query {

struct TimerNode : CallNode {
  std::size_t depth = 0;
  Int128 total_ns = 0;  // The self times of the node and of all below it.
};

// The call tree as reports show it. A timer that has no node, as in an imported log, is a root.
class TimerTree {
 public:
  explicit TimerTree(const Snapshot& snapshot);

  // Depth first, with siblings by falling total.
  std::span<const TimerNode> nodes() const { return nodes_; }

  Int128 total_ns() const { return total_ns_; }

  // Whether a key alone is not enough to tell the timers apart.
  bool spans_categories() const { return spans_categories_; }

  // A node as one frame of a stack: its key, after "category:" where that is needed. See ShowName.
  std::string FrameName(const CallNode& node, std::string_view reserved = {}) const;

 private:
  std::vector<TimerNode> nodes_;
  Int128 total_ns_ = 0;
  bool spans_categories_ = false;
};

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_TIMER_TREE_HPP_
