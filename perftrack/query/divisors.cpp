#include <map>
#include <perftrack/tools/query.hpp>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/snapshot_data.hpp"

namespace perftrack {

// A tree. The first steps down are the other parts. Then come the frames of a stack, from the
// outermost: each is a step for its function, and one for its position.
struct Divisors::Index {
  struct Node {
    std::uint64_t count = 0;  // With all below it.
    std::map<std::string_view, Node> below{};
    const Node* above = nullptr;
    std::string_view name{};
    // On the last step of the other parts, the steps for each function.
    std::multimap<std::string_view, const Node*> functions{};

    const Node* Find(std::string_view step) const {
      const auto found = below.find(step);
      return found != below.end() ? &found->second : nullptr;
    }
  };
  using Frames = std::span<const model::StackFrame>;

  // What is counted inside the last frame's function, where the others have called it.
  static std::uint64_t Inside(const Node& part, Frames frames) {
    const bool is_cut = frames.front().function == model::kMoreCallers;
    if (is_cut) frames = frames.subspan(1);
    if (frames.empty()) return 0;
    const Node* node = &part;
    for (const model::StackFrame& frame : frames) {
      if (node != nullptr) node = node->Find(frame.function);
      if (node != nullptr && &frame != &frames.back()) node = node->Find(frame.position);
    }
    if (!is_cut && part.Find(frames.front().function) != nullptr)
      return node != nullptr ? node->count : 0;

    // The outer frames are missing, so the function may be anywhere in the tree. Its callers must
    // agree as far as both stacks go. The count of a node already has those of the nodes below it.
    const auto matches = [&](const Node* function) {
      for (auto frame = frames.rbegin(); function->name == frame->function;) {
        if (++frame == frames.rend()) return true;
        if (function->above != &part && function->above->above->name == model::kMoreCallers)
          return true;
        if (function->above == &part || function->above->name != frame->position) break;
        function = function->above->above;
      }
      return false;
    };
    std::uint64_t count = 0;
    for (auto [next, end] = part.functions.equal_range(frames.back().function); next != end;
         ++next) {
      bool outermost = matches(next->second);
      for (const Node* up = next->second; outermost && up->above != &part;) {
        outermost = !matches(up = up->above->above);
      }
      if (outermost) model::AddTo(count, next->second->count);
    }
    return count;
  }

  model::Divisor divisor;
  std::vector<Split> splits;  // All that the records have, but the stack.
  Node root{};
};

Divisors::Divisors(const Snapshot& snapshot) {
  const std::optional<model::Divisor>& divisor = snapshot.data()->divisor;
  if (!divisor) return;
  auto index = std::make_shared<Index>(
      Index{*divisor, divisor->counts.splits().Without({Split::kStack}).List()});
  for (const Record& record : divisor->counts) {
    Index::Node* node = &index->root;
    model::AddTo(node->count, record.count);
    const auto step = [&](std::string_view name) {
      const auto [below, added] =
          node->below.try_emplace(name, Index::Node{.above = node, .name = name});
      node = &below->second;
      model::AddTo(node->count, record.count);
      return added;
    };
    for (const Split split : index->splits) step(PartOf(record, split));
    Index::Node& part = *node;
    for (const model::StackFrame& frame : model::FramesOf(PartOf(record, Split::kStack))) {
      if (step(frame.function)) part.functions.emplace(frame.function, node);
      step(frame.position);
    }
  }
  index_ = std::move(index);
}

std::string_view Divisors::name() const {
  return index_ ? std::string_view(index_->divisor.name) : "";
}

std::uint64_t Divisors::total() const { return index_ ? index_->root.count : 0; }

std::uint64_t Divisors::For(const Record& record) const {
  if (!index_) return 0;
  // A record that is summed over a split is divided by the sum of those parts.
  std::vector<const Index::Node*> parts{&index_->root};
  for (const Split split : index_->splits) {
    std::vector<const Index::Node*> next;
    const std::string_view name = PartOf(record, split);
    for (const Index::Node* node : parts) {
      if (!name.empty()) {
        if (const Index::Node* found = node->Find(name)) next.push_back(found);
        continue;
      }
      for (const auto& [any, below] : node->below) next.push_back(&below);
    }
    parts = std::move(next);
  }
  const auto frames = model::FramesOf(PartOf(record, Split::kStack));
  std::uint64_t count = 0;
  for (const Index::Node* node : parts) model::AddTo(count, frames.empty() ? node->count : 0);
  for (std::size_t size = frames.size(); size != 0 && count == 0; --size) {
    for (const Index::Node* node : parts)
      model::AddTo(count, Index::Inside(*node, {frames.data(), size}));
  }
  return count;
}

}  // namespace perftrack
