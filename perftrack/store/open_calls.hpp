#ifndef PERFTRACK_STORE_OPEN_CALLS_HPP_
#define PERFTRACK_STORE_OPEN_CALLS_HPP_

#include <deque>

#include "perftrack/store/reading.hpp"

namespace perftrack::store {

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
    for (const auto& [frame, serial, ns] : inner_calls_) {
      const auto outer = calls_.find(frame);
      if (outer != calls_.end() && (serial == 0 || serial == outer->second.time.serial))
        outer->second.time.self_ns -= ns;
    }
    for (auto& [frame, call] : calls_) {
      // `inner_ns` is read last, so that it includes each inner call that was seen to have ended.
      call.time.self_ns -= Load(frame->inner_ns);
      if (reading.options.reset) NoteCredit(*frame, call.time);
      AddParts(*frame, call);
    }
  }

  std::uint64_t end_ns() const { return end_ns_; }

  // A node's self time or a body's total, in nanoseconds or ticks, with the open calls' part.
  std::uint64_t Including(const Counter& counter) const {
    std::uint64_t sum = Load(counter.count, kAcquire);
    const auto [first, last] = parts_.equal_range(&counter);
    for (auto part = first; part != last; ++part) {
      if (StillHolds(*part->second.frame, *part->second.call)) sum += part->second.amount;
    }
    return sum >> 63 != 0 ? 0 : sum;
  }

 private:
  struct Call {
    const Node* node;  // The writer's address.
    Credit time;       // Below zero, its self time wraps.
  };

  struct InnerCall {
    const Frame* outer;
    std::uint64_t outer_serial;
    std::uint64_t ns;
  };

  struct Part {
    const Frame* frame;
    const Call* call;
    std::uint64_t amount;
  };

  // A call that has ended or moved meanwhile may be in the counters already.
  static bool StillHolds(const Frame& frame, const Call& call) {
    return Load(frame.node) == call.node &&
           (call.time.owed != 0 ? Load(frame.credit.owed, kAcquire) != 0
                                : Load(frame.serial, kAcquire) == call.time.serial);
  }

  static void NoteCredit(const Frame& frame, const Credit& time) {
    Store(frame.credit.ticks, time.ticks);
    Store(frame.credit.ns, time.ns);
    Store(frame.credit.self_ns, time.self_ns);
    // With seq_cst, either the thread that drops this call sees the credit, or this reader sees
    // that the call was dropped.
    Store(frame.credit.serial, time.serial, std::memory_order_seq_cst);
  }

  static std::uint64_t Whole(double number) {
    return number > 0 ? static_cast<std::uint64_t>(std::min(number + 0.5, 4e18)) : 0;
  }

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
    const Node* address = Load(frame.node);
    const Node* node = view_.Follow(address);
    if (node == nullptr) return;
    if (serial == 0 || !(ticks_per_ns_ > 0) ||
        serial >> kEpochShift != (Load(header_.clock_epoch) & 0xffff)) {
      const Credit credit = CreditOf(frame);
      if (credit.owed != 0 || (serial != 0 && credit.serial == serial)) {
        frozen_.push_back({address, credit});
        AddParts(frame, frozen_.back());
      }
      return;
    }
    const auto elapsed =
        static_cast<std::int64_t>(end_ticks_ - TimerTicks(frame) - Load(frame.start));
    const auto ticks = static_cast<std::uint64_t>(std::max<std::int64_t>(elapsed, 0));
    const std::uint64_t ns = Whole(static_cast<double>(ticks) / ticks_per_ns_);
    Credit time{.serial = serial, .owed = 0, .ticks = 0, .ns = 0, .self_ns = ns};
    if (KeyFigures* figures = reading.KeyFiguresOf(node->item);
        figures != nullptr && node->recursive == 0) {
      ++figures->measures.open;
      time.ticks = ticks;
      time.ns = ns;
    }
    calls_[&frame] = {address, time};
    inner_calls_.push_back({view_.Follow(Load(frame.outer)), Load(frame.outer_serial), ns});
  }

  void AddParts(const Frame& frame, const Call& call) {
    const Node& node = *view_.Follow(call.node);
    parts_.insert({&node.self_ns, {&frame, &call, call.time.self_ns}});
    const Node* filler = node.role == Role::kFolded ? view_.Follow(Load(frame.path)) : nullptr;
    if (filler != nullptr) parts_.insert({&filler->self_ns, {&frame, &call, call.time.self_ns}});
    if (const Body* body = view_.Follow(node.body)) {
      parts_.insert({&body->ns, {&frame, &call, call.time.ns}});
      parts_.insert({&body->ticks, {&frame, &call, call.time.ticks}});
    }
  }

  const View& view_;
  const Header& header_;
  std::uint64_t end_ns_ = 0;
  std::uint64_t end_ticks_ = 0;
  double ticks_per_ns_ = 0;
  std::unordered_map<const Frame*, Call> calls_;
  std::deque<Call> frozen_;  // Calls that have only their credit.
  std::vector<InnerCall> inner_calls_;
  std::unordered_multimap<const Counter*, Part> parts_;
};

}  // namespace perftrack::store

#endif  // PERFTRACK_STORE_OPEN_CALLS_HPP_
