#include "perftrack/model/call_tree.hpp"

#include <algorithm>
#include <tuple>

#include "perftrack/model/arithmetic.hpp"

namespace perftrack::model {
namespace {

auto Path(const CallNode& node) {
  return std::tuple(node.parent, node.kind, node.category, node.key, node.module,
                    ContextText{node.context});
}

}  // namespace

std::size_t CallTreeBuilder::Add(CallNode node, TextPool* pool) {
  if (pool != nullptr && node.context != nullptr) {
    Context context = *node.context;
    context.scope = context.stack = {};
    node.context = pool->Share(&context);
  }
  const std::uint64_t hash =
      HashText(node.key, HashText(node.module, HashText(node.category, node.parent))) +
      text::HashWord(reinterpret_cast<std::uintptr_t>(node.context), 0);
  const auto [index, added] =
      index_.FindOrAdd(hash, [&](std::size_t other) { return Path(nodes_[other]) == Path(node); });
  if (!added) {
    AddTo(nodes_[index].calls, node.calls);
    AddTo(nodes_[index].self_ns, node.self_ns);
    return index;
  }
  CallNode& kept = nodes_.emplace_back(node);
  if (pool != nullptr) {
    for (auto* text : {&kept.category, &kept.key, &kept.module}) *text = pool->Share(*text);
  }
  return index;
}

std::vector<CallNode> CallTreeBuilder::Build() const {
  std::vector<std::vector<std::size_t>> children(nodes_.size() + 1);
  const auto children_of = [&](std::size_t parent) -> auto& {
    return children[parent == CallNode::kNoParent ? nodes_.size() : parent];
  };
  // Backwards, so that a node's children are known before it is judged empty.
  for (std::size_t i = nodes_.size(); i-- > 0;) {
    if (nodes_[i].calls != 0 || nodes_[i].self_ns != 0 || !children[i].empty()) {
      children_of(nodes_[i].parent).push_back(i);
    }
  }

  std::vector<CallNode> tree;
  std::vector<std::pair<std::size_t, std::size_t>> pending;  // A node and its parent in `tree`.
  const auto push_children = [&](std::size_t parent, std::size_t index) {
    auto& siblings = children_of(parent);
    std::sort(siblings.begin(), siblings.end(),
              [&](std::size_t a, std::size_t b) { return Path(nodes_[a]) > Path(nodes_[b]); });
    for (const std::size_t child : siblings) pending.emplace_back(child, index);
  };
  push_children(CallNode::kNoParent, CallNode::kNoParent);
  while (!pending.empty()) {
    const auto [node, parent] = pending.back();
    pending.pop_back();
    tree.emplace_back(nodes_[node]).parent = parent;
    push_children(node, tree.size() - 1);
  }
  return tree;
}

}  // namespace perftrack::model

bool perftrack::CallNode::operator==(const CallNode& other) const {
  return model::Path(*this) == model::Path(other) && calls == other.calls &&
         self_ns == other.self_ns;
}
