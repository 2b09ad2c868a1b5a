#ifndef PERFTRACK_QUERY_SCOPE_TREE_HPP_
#define PERFTRACK_QUERY_SCOPE_TREE_HPP_

#include <perftrack/snapshot.hpp>

namespace perftrack::query {

struct ScopeNode : CallNode {
  std::size_t depth = 0;
  Int128 total_ns = 0;  // The self times of the node and of all below it.
};

// The call tree of the timers, or that of the sampled scopes, as reports show it. A key whose time
// the tree lacks, as in an older file, is a root. Timers of unknown nesting are left out.
class ScopeTree {
 public:
  ScopeTree(const Snapshot& snapshot, Kind kind);

  Kind kind() const { return kind_; }

  // Whether any of it was recorded as a tree. If not, it says nothing about nesting.
  bool recorded() const { return recorded_; }

  // Depth first, with siblings by falling total.
  std::span<const ScopeNode> nodes() const { return nodes_; }

  Int128 total_ns() const { return total_ns_; }

  // Of the total, if it is an estimate.
  double variance() const { return variance_; }

  // Whether a key alone is not enough to tell the scopes apart.
  bool spans_categories() const { return spans_categories_; }

  // A node as one frame of a stack: its key, after "category:" where that is needed. See ShowName.
  std::string FrameName(const CallNode& node, std::string_view reserved = {}) const;

 private:
  std::vector<ScopeNode> Gather(const Snapshot& snapshot);

  Kind kind_;
  bool recorded_ = false;
  double variance_ = 0;
  std::vector<ScopeNode> nodes_;
  Int128 total_ns_ = 0;
  bool spans_categories_ = false;
};

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_SCOPE_TREE_HPP_
