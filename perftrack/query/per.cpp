#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <perftrack/tools/query.hpp>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack {
namespace {

std::string SomeOf(std::vector<std::string_view> names) {
  constexpr std::size_t kMost = 12;
  names.erase(std::unique(names.begin(), names.end()), names.end());
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(names.size(), kMost); ++i) {
    shown.push_back(text::Excerpt(names[i]));
  }
  return fmt::format("{}{}", fmt::join(shown, ", "),
                     names.size() > kMost ? fmt::format(" and {} more", names.size() - kMost) : "");
}

// A category or a key may itself hold a slash, so each way to read the name is tried.
std::vector<Record> FindDivisor(const Snapshot& snapshot, std::string_view name) {
  std::string available = snapshot.empty() ? "the input holds no records"
                                           : "the categories are " + SomeOf(snapshot.categories());
  for (std::size_t end = name.size(); end != std::string_view::npos;
       end = end == 0 ? std::string_view::npos : name.rfind('/', end - 1)) {
    const std::span<const Record> category = snapshot.records(name.substr(0, end));
    if (category.empty()) continue;
    std::vector<Record> found;
    std::vector<std::string_view> keys;
    for (const Record& record : category) {
      keys.push_back(record.key);
      // Kinds never mix.
      if ((end == name.size() || record.key == name.substr(end + 1)) && record.count != 0 &&
          (found.empty() || found.front().kind == record.kind)) {
        found.push_back(record);
      }
    }
    if (!found.empty()) return found;
    available =
        fmt::format("the keys of {} are {}", text::Excerpt(name.substr(0, end)), SomeOf(keys));
  }
  throw Error(
      fmt::format("cannot divide by {}, whose count is 0; {}", text::Excerpt(name), available));
}

}  // namespace

Snapshot Per(const Snapshot& snapshot, std::string_view divisor) {
  SnapshotBuilder counts;
  for (const Record& record : FindDivisor(snapshot, divisor)) {
    counts.Add(Record{.count = record.count, .module = record.module, .context = record.context});
  }
  return model::WithDivisor(snapshot, model::Divisor{std::string(divisor), counts.Build()});
}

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
