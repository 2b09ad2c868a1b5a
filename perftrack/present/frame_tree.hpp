// Native stacks as a tree, and the choice of the few frames that say most about it.
#ifndef PERFTRACK_PRESENT_FRAME_TREE_HPP_
#define PERFTRACK_PRESENT_FRAME_TREE_HPP_

#include <map>

#include "perftrack/model/parts.hpp"
#include "perftrack/present/columns.hpp"

namespace perftrack::present {

class FrameTree {
 public:
  struct Node {
    model::StackFrame frame{};
    std::size_t parent = 0;  // A root is its own parent.
    Amounts amounts{};
    std::vector<std::size_t> children{};
  };

  // A node that is shown.
  struct Line {
    std::size_t node = 0;
    std::size_t depth = 0;
    std::size_t skipped = 0;  // The frames between it and the lines under it.
  };

  // `weight` says which frames are heavy.
  FrameTree(Figure weight, Amounts::Keys keys) : weight_(weight), keys_(keys) {}

  std::size_t AddRoot();
  // Adds the record to the root, and to each frame of a path down from there.
  void Add(std::size_t root, std::span<const model::StackFrame> path, const Record& record);

  const Node& operator[](std::size_t node) const { return nodes_[node]; }
  std::size_t size() const { return nodes_.size(); }

  // The roots, each over some of its frames: depth first, and the heaviest first. There are `most`
  // frames in all, or every one if it is 0.
  std::vector<Line> Lines(std::span<const std::size_t> roots, std::size_t most) const;

 private:
  double WeightOf(std::size_t node) const { return std::abs(nodes_[node].amounts[weight_]); }
  std::optional<std::size_t> NextInChain(std::size_t node) const;
  std::vector<std::size_t> Choose(std::span<const std::size_t> roots, std::size_t most) const;

  Figure weight_;
  Amounts::Keys keys_;
  std::vector<Node> nodes_;
  std::map<std::tuple<std::size_t, std::string_view, std::string_view>, std::size_t> children_;
};

// A long C++ name without its template arguments and, if it is still long, without its parameters.
std::string ShortFunctionName(std::string_view name);

}  // namespace perftrack::present

#endif  // PERFTRACK_PRESENT_FRAME_TREE_HPP_
