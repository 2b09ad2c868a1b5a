#include "perftrack/query/scope_tree.hpp"

#include <algorithm>
#include <numeric>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/text/name.hpp"

namespace perftrack::query {
namespace {

constexpr std::size_t kNoParent = CallNode::kNoParent;

}  // namespace

// Parents come before their children.
std::vector<ScopeNode> ScopeTree::Gather(const Snapshot& snapshot) {
  std::vector<ScopeNode> nodes;
  std::vector<std::size_t> indexes;  // From the snapshot's tree into `nodes`.
  std::vector<bool> has_node(snapshot.size());
  Int128 in_nodes = 0;
  for (CallNode node : snapshot.call_tree()) {
    indexes.push_back(nodes.size());
    if (node.kind != kind_) continue;
    if (node.parent != kNoParent) node.parent = indexes[node.parent];
    nodes.push_back({node});
    model::AddTo(in_nodes, node.self_ns);
    const Record named = model::RecordFor(node);
    for (const Record& scope : model::RecordsOfNode(snapshot.records(), named)) {
      if (!model::IsInTreePart(scope, named)) continue;
      if (has_node[&scope - snapshot.begin()]) break;  // An earlier node has marked them all.
      has_node[&scope - snapshot.begin()] = true;
    }
  }
  recorded_ = !nodes.empty();

  model::Totals keys;
  std::vector<const Record*> without_node;
  for (const Section& section : Sections(snapshot)) {
    if (section.kind != kind_) continue;
    for (const Record& scope : section.records) {
      keys.Add(scope);
      if (!has_node[&scope - snapshot.begin()] && scope.measures->unknown_nesting == 0) {
        without_node.push_back(&scope);
      }
    }
  }
  variance_ = keys.variance;
  // A key also lacks a node if its paths were folded into their parents, which then have its time.
  for (const Record* scope : without_node) {
    Int128 with_it = in_nodes;
    model::AddTo(with_it, scope->measures->self_ns);
    if (recorded_ && with_it > keys.self_ns) continue;
    in_nodes = with_it;
    nodes.push_back({{kNoParent, scope->category, scope->key, scope->module, scope->count,
                      scope->measures->self_ns, kind_, scope->context}});
  }
  return nodes;
}

ScopeTree::ScopeTree(const Snapshot& snapshot, Kind kind) : kind_(kind) {
  std::vector<ScopeNode> nodes = Gather(snapshot);
  std::vector<std::size_t> sizes(nodes.size(), 1);  // Of each node's subtree.
  for (std::size_t i = nodes.size(); i-- > 0;) {
    ScopeNode& node = nodes[i];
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
    ScopeNode& moved = nodes_[next] = nodes[i];
    next += sizes[i];
    if (parent == kNoParent) continue;
    moved.parent = indexes[parent];
    moved.depth = nodes_[moved.parent].depth + 1;
  }
}

std::string ScopeTree::FrameName(const CallNode& node, std::string_view reserved) const {
  if (!spans_categories_) return text::ShowName(node.key, reserved);
  return text::ShowName(node.category, std::string(reserved) + ':') + ':' +
         text::ShowName(node.key, reserved);
}

}  // namespace perftrack::query
