// From nodes and frames to the calls and times of scopes, and their call trees.
#include <algorithm>
#include <cmath>

#include "perftrack/store/reading.hpp"

namespace perftrack::store {
namespace {

using model::AddTo;

std::uint64_t Whole(double number) {
  return number > 0 ? static_cast<std::uint64_t>(std::min(number + 0.5, 4e18)) : 0;
}

// The time of the calls that have not ended.
class OpenCalls {
 public:
  explicit OpenCalls(Reading& reading) : view_(reading.view), header_(view_.header()) {
    std::vector<const Frame*> frames;
    for (const Item* item : reading.measured) {
      if (item->type == Type::kFrame) frames.push_back(&view_.As<Frame>(*item));
    }
    FindEnd(reading.options, frames);
    for (const Frame* frame : frames) Add(reading, *frame);
  }

  std::uint64_t end_ns() const { return end_ns_; }

  // A node's self time or a body's total, in nanoseconds or ticks, with the open calls' part.
  std::uint64_t Including(const Counter& counter) const {
    std::uint64_t sum = Load(counter.count, kAcquire);
    const auto [first, last] = parts_.equal_range(&counter);
    for (auto part = first; part != last; ++part) {
      // A call that has ended meanwhile may be in the counter already.
      if (Load(part->second.frame->serial, kAcquire) == part->second.serial)
        sum += part->second.amount;
    }
    return sum >> 63 != 0 ? 0 : sum;
  }

 private:
  struct Part {
    const Frame* frame;
    std::uint64_t serial;
    std::uint64_t amount;  // Below zero, it wraps.
  };

  std::uint64_t TimerTicks(const Frame& frame) const {
    const Thread* thread = view_.Follow(frame.thread);
    return thread != nullptr ? Load(thread->timer_ticks) : 0;
  }

  // A killed process has read no clock at its end, but it did at the start of each call.
  void FindEnd(const ReadOptions& options, std::span<const Frame* const> frames) {
    end_ns_ = std::max(options.end_ns, Load(header_.seen_ns));
    ticks_per_ns_ = Load(header_.ticks_per_second) / 1e9;
    const std::uint64_t base_ns = Load(header_.base_ns);
    const std::uint64_t base_ticks = Load(header_.base_ticks);
    const bool real = (Load(header_.flags) & kRealTicks) != 0 && ticks_per_ns_ > 0;
    end_ticks_ = options.end_ticks.value_or(base_ticks);
    if (options.end_ticks) return;
    if (real && end_ns_ > base_ns)
      end_ticks_ += Whole(static_cast<double>(end_ns_ - base_ns) * ticks_per_ns_);
    for (const Frame* frame : frames) {
      if (real || Load(frame->serial) != 0)
        end_ticks_ = std::max(end_ticks_, Load(frame->start) + TimerTicks(*frame));
    }
    if (real)
      end_ns_ = std::max(
          end_ns_, base_ns + Whole(static_cast<double>(end_ticks_ - base_ticks) / ticks_per_ns_));
  }

  void Add(Reading& reading, const Frame& frame) {
    const std::uint64_t serial = Load(frame.serial, kAcquire);
    const Node* node = view_.Follow(Load(frame.node));
    if (serial == 0 || node == nullptr || !(ticks_per_ns_ > 0) ||
        serial >> kEpochShift != (Load(header_.clock_epoch) & 0xffff)) {
      return;
    }
    const auto elapsed =
        static_cast<std::int64_t>(end_ticks_ - TimerTicks(frame) - Load(frame.start));
    const auto ticks = static_cast<std::uint64_t>(std::max<std::int64_t>(elapsed, 0));
    const std::uint64_t ns = Whole(static_cast<double>(ticks) / ticks_per_ns_);
    AddSelf(frame, serial, ns - Load(frame.inner_ns));
    if (const Frame* outer = view_.Follow(Load(frame.outer))) {
      const std::uint64_t expected = Load(frame.outer_serial);
      AddSelf(*outer, expected != 0 ? expected : Load(outer->serial), -ns);
    }
    const Body* body = view_.Follow(node->body);
    Tally* tally = reading.TallyOf(node->item);
    if (body == nullptr || tally == nullptr || node->recursive != 0) return;
    ++tally->measures.open;
    parts_.insert({&body->ns, {&frame, serial, ns}});
    parts_.insert({&body->ticks, {&frame, serial, ticks}});
  }

  void AddSelf(const Frame& frame, std::uint64_t serial, std::uint64_t ns) {
    const Node* node = view_.Follow(Load(frame.node));
    if (node == nullptr || serial == 0) return;
    parts_.insert({&node->self_ns, {&frame, serial, ns}});
    const Node* filler = node->role == Role::kFolded ? view_.Follow(Load(frame.path)) : nullptr;
    if (filler != nullptr) parts_.insert({&filler->self_ns, {&frame, serial, ns}});
  }

  const View& view_;
  const Header& header_;
  std::uint64_t end_ns_ = 0;
  std::uint64_t end_ticks_ = 0;
  double ticks_per_ns_ = 0;
  std::unordered_multimap<const Counter*, Part> parts_;
};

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
    Tally* tally = reading_.TallyOf(body.item);
    if (tally == nullptr) return;
    tally->total_ns += Take(body.ns);
    tally->measures.cycles += Take(body.ticks);
  }

  void ReadMark(const Thread& thread) {
    const Node* node =
        view_.Follow(Around<Node>(Load(thread.shared.mark, kAcquire), offsetof(Node, mark)));
    for (std::uint32_t depth = UINT32_MAX; node != nullptr && node->depth < depth;
         node = view_.Follow(node->parent)) {
      depth = node->depth;
      Tally* tally = node->role == Role::kPath && node->recursive == 0
                         ? reading_.TallyOf(node->item)
                         : nullptr;
      if (tally != nullptr) ++tally->measures.open;
    }
    for (const Node* outside : {&thread.root, &thread.resting}) {
      if (Load(outside->mark.step) == 0) continue;
      if (reading_.options.reset) Store(outside->mark.step, 0);
      reading_.notices.emplace_back(
          "Some steps of PERFTRACK_SAMPLE_INDEXED had no PERFTRACK_SAMPLE_SCOPE around them, so "
          "they are counted but have no time.");
    }
  }

  // Returns its self time.
  std::uint64_t ReadNode(const Node& node) {
    CallNode entry{.calls = reading_.Take(Load(node.mark.calls), node.calls_baseline)};
    const std::uint64_t self_ns = Take(node.self_ns);
    const auto above = in_tree_.find(view_.Follow(node.parent));
    const std::size_t parent = above != in_tree_.end() ? above->second : CallNode::kNoParent;
    Record* record = reading_.RecordOf(node.item.id);
    if (Tally* tally = reading_.TallyOf(node.item)) {
      AddTo(record->count, entry.calls);
      if (node.recursive != 0) AddTo(tally->measures.recursive, entry.calls);
      tally->measures.self_ns += self_ns;
      const Kind kind = record->kind == Kind::kSampled ? Kind::kSampled : Kind::kTimer;
      entry = {parent, record->category, record->key, record->module, entry.calls, 0, kind};
    }
    if (node.role == Role::kFolded) {
      if (entry.calls != 0)
        reading_.notices.emplace_back(
            "A thread met the limit on call paths, so the call tree shows the time of the lightest "
            "ones in their callers.");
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
    in_tree_[&node] = tree_.Add(entry);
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
      Tally* tally = node.recursive != 0 ? nullptr : reading_.TallyOf(node.item);
      if (tally == nullptr) continue;
      tally->measures.estimate_ns += observed->ns;
      tally->squares += observed->squares;
      tally->late_ns += observed->late_ns;
    }
  }

  // docs/timing.md explains the three parts of the margin.
  void SetMargins() {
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
    for (auto& [record, tally] : reading_.tallies) {
      Measures& measures = tally.measures;
      if (record->kind != Kind::kSampled || (record->count == 0 && measures.estimate_ns == 0))
        continue;
      sampled = true;
      const double self_share = std::min(static_cast<double>(measures.self_ns) / thread_time, 1.0);
      const double share = std::min(static_cast<double>(measures.estimate_ns) / thread_time, 1.0);
      const double chance = std::sqrt(tally.squares * (1 - self_share) + unseen * unseen);
      const double deviation =
          chance + std::max(tally.late_ns * (1 - self_share), late * std::sqrt(share)) / 1.96;
      measures.variance = static_cast<Int128>(std::min(deviation * deviation, 1e37));
    }
    const std::uint32_t flags = sampled ? Load(header.flags) : 0;
    if ((flags & kNoObserver) != 0) {
      reading_.notices.emplace_back(
          "Sampled scopes are counted, but their time is missing: the thread that observes them "
          "could not run, or PERFTRACK_OBSERVER=0 switched it off.");
    }
    if ((flags & kScopesOverlapped) != 0) {
      reading_.notices.emplace_back(
          "Some sampled scopes ended out of turn, as with coroutines, fibers or longjmp. While "
          "they overlapped, a thread's time went to the one that began last.");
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
