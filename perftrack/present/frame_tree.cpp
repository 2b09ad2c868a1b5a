#include "perftrack/present/frame_tree.hpp"

#include <algorithm>
#include <queue>
#include <unordered_map>

namespace perftrack::present {
namespace {

// What a frame's claim to a row is multiplied by: for each key above its own, for each fork between
// it and its key, and for each frame before it in a chain that does not fork.
constexpr double kPerKey = 0.75;
constexpr double kPerFork = 0.7;
constexpr double kPerLink = 0.5;

// Puts "…" for all that is between the outermost brackets. Unbalanced text stays as it is.
std::string Elide(std::string_view name, char open, char close) {
  constexpr std::string_view kOperator = "operator";
  constexpr std::string_view kAnonymous = "(anonymous namespace)";
  std::string shorter;
  int depth = 0;
  for (std::string_view rest = name; !rest.empty();) {
    // These hold brackets that enclose nothing, or nothing that may go.
    std::size_t whole = rest.starts_with(kAnonymous) ? kAnonymous.size() : 0;
    if (rest.starts_with("()") || rest.starts_with("->")) whole = 2;
    if (rest.starts_with(kOperator)) {
      whole = std::min(rest.find_first_not_of("<=>-", kOperator.size()), rest.size());
    }
    const std::string_view token = rest.substr(0, std::max<std::size_t>(whole, 1));
    rest.remove_prefix(token.size());
    if (whole == 0 && token[0] == close && --depth < 0) return std::string(name);
    if (depth == 0) shorter += token;
    if (whole == 0 && token[0] == open && ++depth == 1) shorter += "…";
  }
  return depth == 0 ? shorter : std::string(name);
}

}  // namespace

std::size_t FrameTree::AddRoot() {
  nodes_.push_back({.parent = nodes_.size(), .amounts = {.keys = keys_}});
  return nodes_.size() - 1;
}

void FrameTree::Add(std::size_t root, std::span<const model::StackFrame> path,
                    const Record& record) {
  std::size_t node = root;
  nodes_[node].amounts.Add(record);
  for (const model::StackFrame& frame : path) {
    const auto [child, added] =
        children_.try_emplace({node, frame.function, frame.position}, nodes_.size());
    if (added) {
      nodes_[node].children.push_back(nodes_.size());
      nodes_.push_back({frame, node, {.keys = keys_}});
    }
    node = child->second;
    nodes_[node].amounts.Add(record);
  }
}

// The only child, if it has all of the node's count and so adds no figure of its own.
std::optional<std::size_t> FrameTree::NextInChain(std::size_t node) const {
  const std::vector<std::size_t>& children = nodes_[node].children;
  if (children.size() != 1 ||
      nodes_[children[0]].amounts.totals.count != nodes_[node].amounts.totals.count) {
    return std::nullopt;
  }
  return children[0];
}

// The frames at which stacks part tell who is to blame. So those after a chain may be chosen as
// soon as the chain's first frame is, and a deep chain cannot use up the rows.
std::vector<std::size_t> FrameTree::Choose(std::span<const std::size_t> roots,
                                           std::size_t most) const {
  struct Candidate {
    double claim;
    std::size_t node;
    bool begins_chain;

    bool operator<(const Candidate& other) const {
      return claim != other.claim ? claim < other.claim : node > other.node;
    }
  };
  std::priority_queue<Candidate> queue;
  const auto offer_children = [&](std::size_t node, double claim) {
    const double whole = WeightOf(node);
    for (const std::size_t child : nodes_[node].children) {
      queue.push({whole > 0 ? claim * std::min(1.0, WeightOf(child) / whole) : 0, child, true});
    }
  };
  double claim = 1;
  for (const std::size_t root : roots) offer_children(root, claim *= kPerKey);

  std::vector<std::size_t> chosen;
  while (!queue.empty() && (most == 0 || chosen.size() < most)) {
    const Candidate best = queue.top();
    queue.pop();
    chosen.push_back(best.node);
    if (const auto next = NextInChain(best.node)) queue.push({best.claim * kPerLink, *next, false});
    if (!best.begins_chain) continue;
    std::size_t last = best.node;
    while (const auto next = NextInChain(last)) last = *next;
    offer_children(last, best.claim * kPerFork);
  }
  return chosen;
}

std::vector<FrameTree::Line> FrameTree::Lines(std::span<const std::size_t> roots,
                                              std::size_t most) const {
  // The nodes that are shown, and as false those that are passed on the way to one.
  std::unordered_map<std::size_t, bool> shown;
  for (const std::size_t root : roots) shown[root] = true;
  for (std::size_t node : Choose(roots, most)) {
    shown[node] = true;
    while (shown.try_emplace(nodes_[node].parent, false).second) node = nodes_[node].parent;
  }

  std::vector<Line> lines;
  std::vector<Line> waiting;  // The last comes first.
  for (auto root = roots.rbegin(); root != roots.rend(); ++root) waiting.push_back({*root});
  while (!waiting.empty()) {
    Line line = waiting.back();
    waiting.pop_back();
    if (shown[line.node]) {
      lines.push_back(line);
      ++line.depth;
    } else {
      ++lines.back().skipped;
    }
    std::vector<std::size_t> children = nodes_[line.node].children;
    std::erase_if(children, [&](std::size_t child) { return !shown.contains(child); });
    std::stable_sort(children.begin(), children.end(),
                     [&](std::size_t a, std::size_t b) { return WeightOf(a) > WeightOf(b); });
    for (auto child = children.rbegin(); child != children.rend(); ++child) {
      waiting.push_back({*child, line.depth});
    }
  }
  return lines;
}

std::string ShortFunctionName(std::string_view name) {
  constexpr std::size_t kLong = 60;
  if (name.size() <= kLong) return std::string(name);
  const std::string shorter = Elide(name, '<', '>');
  return shorter.size() <= kLong ? shorter : Elide(shorter, '(', ')');
}

}  // namespace perftrack::present
