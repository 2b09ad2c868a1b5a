#include "perftrack/query/timer_tree.hpp"

#include <algorithm>
#include <numeric>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/text/name.hpp"

namespace perftrack::query {
namespace {

constexpr std::size_t kNoParent = CallNode::kNoParent;

std::vector<TimerNode> NodesOfAllTimers(const Snapshot& snapshot) {
  std::vector<TimerNode> nodes;
  std::vector<bool> has_node(snapshot.size());
  for (const CallNode& node : snapshot.call_tree()) {
    nodes.push_back({node});
    const Record* timer = model::FindRecord(
        snapshot.records(), {node.category, node.key, 0, Kind::kTimer, node.module});
    if (timer != nullptr) has_node[timer - snapshot.begin()] = true;
  }
  for (const Section& section : Sections(snapshot)) {
    if (section.kind != Kind::kTimer) continue;
    for (const Record& timer : section.records) {
      if (has_node[&timer - snapshot.begin()]) continue;
      nodes.push_back({{kNoParent, timer.category, timer.key, timer.module, timer.count,
                        timer.measures->self_ns}});
    }
  }
  return nodes;
}

}  // namespace

TimerTree::TimerTree(const Snapshot& snapshot) {
  std::vector<TimerNode> nodes = NodesOfAllTimers(snapshot);
  std::vector<std::size_t> sizes(nodes.size(), 1);  // Of each node's subtree.
  for (std::size_t i = nodes.size(); i-- > 0;) {
    TimerNode& node = nodes[i];
    model::AddTo(node.total_ns, node.self_ns);
    model::AddTo(node.parent == kNoParent ? total_ns_ : nodes[node.parent].total_ns, node.total_ns);
    if (node.parent != kNoParent) sizes[node.parent] += sizes[i];
    spans_categories_ |= node.category != nodes.front().category;
  }

  // Each node takes the next free index under its parent, and leaves room for its subtree. A parent
  // comes before its children in this order too, as the roots' kNoParent + 1 is 0.
  std::vector<std::size_t> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    if (nodes[a].parent != nodes[b].parent) return nodes[a].parent + 1 < nodes[b].parent + 1;
    return nodes[a].total_ns > nodes[b].total_ns;
  });
  nodes_.resize(nodes.size());
  std::vector<std::size_t> indexes(nodes.size());
  std::size_t parent = kNoParent;
  std::size_t next = 0;
  for (const std::size_t i : order) {
    if (nodes[i].parent != parent) {
      parent = nodes[i].parent;
      next = indexes[parent] + 1;
    }
    indexes[i] = next;
    TimerNode& moved = nodes_[next] = nodes[i];
    next += sizes[i];
    if (parent == kNoParent) continue;
    moved.parent = indexes[parent];
    moved.depth = nodes_[moved.parent].depth + 1;
  }
}

std::string TimerTree::FrameName(const CallNode& node, std::string_view reserved) const {
  if (!spans_categories_) return text::ShowName(node.key, reserved);
  return text::ShowName(node.category, std::string(reserved) + ':') + ':' +
         text::ShowName(node.key, reserved);
}

}  // namespace perftrack::query
