// From nodes and frames to the calls and times of scopes, and their call trees.
#include <algorithm>
#include <cmath>

#include "perftrack/model/notices.hpp"
#include "perftrack/store/open_calls.hpp"
#include "perftrack/store/reading.hpp"

namespace perftrack::store {
namespace {

using model::AddTo;

class ScopeReader {
 public:
  ScopeReader(Reading& reading, model::CallTreeBuilder& tree)
      : reading_(reading), view_(reading.view), tree_(tree), open_(reading) {}

  std::uint64_t Read() {
    for (const Item* item : reading_.measured) {
      if (item->type == Type::kThread) ReadMark(view_.As<Thread>(*item));
      if (item->type == Type::kNode) ReadNode(view_.As<Node>(*item));
      if (item->type == Type::kObservedNode) ReadObserved(view_.As<ObservedNode>(*item));
    }
    // After the nodes, so that a total covers the self time that was read with it.
    for (const Item* item : reading_.measured) {
      if (item->type == Type::kBody) ReadBody(view_.As<Body>(*item));
    }
    AddUpObserved();
    SetMargins();
    return open_.end_ns();
  }

 private:
  struct Observed {
    const Node* node;
    std::uint64_t ns;  // These three come to include the nodes below.
    double squares;
    double late_ns;
  };

  std::uint64_t Take(const Counter& counter) const {
    return reading_.Take(open_.Including(counter), counter.baseline);
  }

  void ReadBody(const Body& body) {
    KeyFigures* figures = reading_.KeyFiguresOf(body.item);
    if (figures == nullptr) return;
    figures->total_ns += Take(body.ns);
    figures->measures.cycles += Take(body.ticks);
  }

  void ReadMark(const Thread& thread) {
    const Node* node =
        view_.Follow(Around<Node>(Load(thread.shared.mark, kAcquire), offsetof(Node, mark)));
    for (std::uint32_t depth = UINT32_MAX; node != nullptr && node->depth < depth;
         node = view_.Follow(node->parent)) {
      depth = node->depth;
      KeyFigures* figures = node->role == Role::kPath && node->recursive == 0
                                ? reading_.KeyFiguresOf(node->item)
                                : nullptr;
      if (figures != nullptr) ++figures->measures.open;
    }
    for (const Node* outside : {&thread.root, &thread.resting}) {
      if (Load(outside->mark.step) == 0) continue;
      if (reading_.options.reset) Store(outside->mark.step, 0);
      reading_.notices.emplace_back(
          "Some steps of PERFTRACK_SAMPLE_INDEXED had no PERFTRACK_SAMPLE_SCOPE around them, so "
          "they are counted but have no time. A scope does not serve if it began before a fork, or "
          "if PERFTRACK leaves its category out.");
    }
  }

  // Returns its self time.
  std::uint64_t ReadNode(const Node& node) {
    CallNode entry{.calls = reading_.Take(Load(node.mark.calls), node.calls_baseline)};
    const std::uint64_t self_ns = Take(node.self_ns);
    const auto above = in_tree_.find(view_.Follow(node.parent));
    const std::size_t parent = above != in_tree_.end() ? above->second : CallNode::kNoParent;
    Record* record = reading_.RecordOf(node.item);
    if (KeyFigures* figures = reading_.KeyFiguresOf(node.item)) {
      AddTo(record->count, entry.calls);
      if (node.recursive != 0) AddTo(figures->measures.recursive, entry.calls);
      figures->measures.self_ns += self_ns;
      const Kind kind = record->kind == Kind::kSampled ? Kind::kSampled : Kind::kTimer;
      entry = {parent, record->category, record->key, record->module, entry.calls, 0,
               kind,   record->context};
    }
    if (node.role == Role::kSteps) return self_ns;
    if (node.role == Role::kFolded) {
      if (entry.calls != 0)
        reading_.notices.emplace_back(
            (Load(view_.header().flags) & (kMemoryLimitMet | kSystemRefusedMemory)) != 0
                ? "For lack of memory, the call tree shows the time of some paths in their callers."
                : "A thread met the limit on call paths, so the call tree shows the time of the "
                  "lightest ones in their callers.");
      return self_ns;
    }
    // Direct recursion, and what a filler stands for, add to the node above.
    const bool joins_parent =
        parent != CallNode::kNoParent &&
        (record == nullptr || tree_.At(parent).kind != entry.kind ||
         (node.recursive != 0 && tree_.At(parent).key == entry.key &&
          tree_.At(parent).category == entry.category && tree_.At(parent).module == entry.module));
    if (!joins_parent && record == nullptr) return self_ns;
    const std::uint64_t calls = entry.calls;
    if (joins_parent) entry = tree_.At(parent);
    entry.calls = calls;
    entry.self_ns = self_ns;
    in_tree_[&node] = tree_.Add(entry, reading_.text.get());
    return self_ns;
  }

  void ReadObserved(const ObservedNode& observed) {
    observed_.push_back({&observed.node, ReadNode(observed.node),
                         1e6 * static_cast<double>(reading_.Take(observed.squares)),
                         static_cast<double>(reading_.Take(observed.late_ns))});
  }

  // A key's total is the time in and below each of its outermost nodes.
  void AddUpObserved() {
    std::unordered_map<const Node*, Observed*> by_node;
    for (Observed& observed : observed_) by_node[observed.node] = &observed;
    for (auto observed = observed_.rbegin(); observed != observed_.rend(); ++observed) {
      const Node& node = *observed->node;
      if (const auto parent = by_node.find(view_.Follow(node.parent)); parent != by_node.end()) {
        AddTo(parent->second->ns, observed->ns);
        parent->second->squares += observed->squares;
        parent->second->late_ns += observed->late_ns;
      }
      KeyFigures* figures = node.recursive != 0 ? nullptr : reading_.KeyFiguresOf(node.item);
      if (figures == nullptr) continue;
      figures->measures.estimate_ns += observed->ns;
      figures->squares += observed->squares;
      figures->late_ns += observed->late_ns;
    }
  }

  // docs/timing.md explains the four parts of the margin.
  void SetMargins() {
    constexpr double kDisturbance = 0.025;
    const Header& header = view_.header();
    const auto take = [&](const Counter& counter) {
      return static_cast<double>(reading_.Take(counter));
    };
    const double squares = 1e6 * take(header.observations.squares);
    const double elapsed = take(header.observations.elapsed);
    const double thread_time = std::max(take(header.observations.thread_time), 1.0);
    const double late = take(header.observations.late);
    const double wall =
        static_cast<double>(open_.end_ns()) - static_cast<double>(Load(header.started_ns));
    const double unseen = 1.6 * (elapsed > 0 ? squares / elapsed : std::max(wall, 0.0));
    bool sampled = false;
    for (auto& [record, figures] : reading_.key_figures) {
      Measures& measures = figures.measures;
      if (record->kind != Kind::kSampled || (record->count == 0 && measures.estimate_ns == 0))
        continue;
      sampled = true;
      // With no margin, reports show no time at all, and not a time of 0.
      if ((Load(header.flags) & kNoObserver) != 0 && measures.estimate_ns == 0) continue;
      const double self_share = std::min(static_cast<double>(measures.self_ns) / thread_time, 1.0);
      const double share = std::min(static_cast<double>(measures.estimate_ns) / thread_time, 1.0);
      const double chance = std::sqrt(figures.squares * (1 - self_share) + unseen * unseen);
      const double deviation =
          chance + (std::max(figures.late_ns * (1 - self_share), late * std::sqrt(share)) +
                    kDisturbance * static_cast<double>(measures.estimate_ns)) /
                       1.96;
      measures.variance = static_cast<Int128>(std::min(deviation * deviation, 1e37));
    }
    NoteDoubts(Load(header.flags) & (sampled ? UINT32_MAX : kDoubtfulRecursion));
  }

  void NoteDoubts(std::uint32_t flags) {
    if ((flags & kDoubtfulRecursion) != 0) {
      reading_.notices.emplace_back(
          "Some calls of timers were taken as recursive, since a coroutine held a timer of their "
          "key. If it was only waiting, the key's total lacks their time. Give the two different "
          "keys.");
    }
    if ((flags & kNoObserver) != 0) reading_.notices.emplace_back(model::kNoObserverNotice);
    if ((flags & kScopesOverlapped) != 0) {
      reading_.notices.emplace_back(
          "Some sampled scopes overlapped or ended out of turn, as with coroutines, fibers or "
          "longjmp. A thread's time then went to the one that began last, so others may lack "
          "theirs. Use timers for such scopes.");
    }
  }

  Reading& reading_;
  const View& view_;
  model::CallTreeBuilder& tree_;
  const OpenCalls open_;
  std::unordered_map<const Node*, std::size_t> in_tree_;
  std::vector<Observed> observed_;
};

}  // namespace

std::uint64_t ReadScopes(Reading& reading, model::CallTreeBuilder& tree) {
  return ScopeReader(reading, tree).Read();
}

}  // namespace perftrack::store
