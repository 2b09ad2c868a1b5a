#ifndef PERFTRACK_MODEL_CALL_TREE_HPP_
#define PERFTRACK_MODEL_CALL_TREE_HPP_

#include <perftrack/record.hpp>
#include <vector>

#include "perftrack/model/text_pool.hpp"

namespace perftrack::model {

// Adds up call trees path by path.
class CallTreeBuilder {
 public:
  // Adds a node whose parent is an earlier result, and returns its index. With a pool, the text of
  // a new node is kept there; without one, it must outlive the tree, and the contexts must all be
  // one pool's.
  std::size_t Add(CallNode node, TextPool* pool = nullptr);

  const CallNode& At(std::size_t index) const { return nodes_[index]; }

  // In the order of Snapshot::call_tree, without branches that hold nothing.
  std::vector<CallNode> Build() const;

 private:
  FlatIndex index_;
  std::vector<CallNode> nodes_;
};

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_CALL_TREE_HPP_
