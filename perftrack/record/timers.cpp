// Beginning and ending timers.
#include <functional>
#include <utility>

#include "perftrack/os/memory.hpp"
#include "perftrack/record/resolve.hpp"
#include "perftrack/record/settings.hpp"
#include "perftrack/record/storage.hpp"

namespace perftrack::record {
namespace {

using store::Load;
using store::Node;
using store::Store;
using store::Timer;

// Direct recursion takes no frame. Deeper calls than this are counted, but not timed.
constexpr std::size_t kMostFrames = std::size_t{1} << 18;

constinit std::atomic<std::uint32_t> node_count = 0;

TimerStack& OwnStack() { return Shard::Current().timers; }

class Busy {
 public:
  PERFTRACK_ALWAYS_INLINE_ explicit Busy(TimerStack& stack) : stack_(stack) { Set(true); }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  PERFTRACK_ALWAYS_INLINE_ ~Busy() { Set(false); }

 private:
  PERFTRACK_ALWAYS_INLINE_ void Set(bool busy) {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    stack_.busy = busy;
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }

  TimerStack& stack_;
};

// The entry's node for `timer` under `parent`, or null.
Node* NodeOf(const Entry& entry, const Timer& timer, const Node* parent) {
  Shard& shard = *entry.shard();
  if (void* known = shard.FindLink(&timer, parent)) return static_cast<Node*>(known);
  if (parent != nullptr && node_count.load(std::memory_order_relaxed) >= GetSettings().max_keys) {
    storage::Flag(store::kNodeLimitMet);
    return NodeOf(entry, timer, nullptr);
  }
  auto* node = shard.Reserve<Node>(store::Type::kNode, timer.values.record.key);
  if (node == nullptr) return nullptr;
  node->id = ++node_count;
  node->parent = parent != nullptr ? parent->id : 0;
  shard.Publish(node->record);
  shard.Link(&timer, parent, node);
  return node;
}

[[gnu::noinline]] Node* FindNode(Timer& timer, const Node* parent) {
  auto* node = static_cast<Node*>(Shard::Current().FindLink(&timer, parent));
  if (node == nullptr) {
    const Entry entry;
    // A spare shard cannot refer to the nodes of the thread's own.
    if (entry.shard() == nullptr || entry.depth() != 0) return nullptr;
    node = NodeOf(entry, timer, parent);
  }
  timer.last_parent = parent;
  timer.last_node = node;
  return node;
}

// Brings the stack's clock up to date, and gives it frames. False if it cannot be used now.
[[gnu::noinline]] bool Prepare(TimerStack& stack) {
  if (stack.busy) return false;
  const Entry entry;
  if (entry.shard() == nullptr || &entry.shard()->timers != &stack) return false;
  const Busy busy(stack);
  if (stack.top == nullptr) {
    auto* frames = static_cast<Frame*>(os::MapZeros(kMostFrames * sizeof(Frame), os::Use::kSparse));
    if (frames == nullptr) return false;
    *frames = {.serial = UINT64_MAX,
               .scope = UINTPTR_MAX,
               .active = nullptr,
               .node = nullptr,
               .inner_ns = 0};
    stack.top = stack.bottom = frames;
    stack.limit = frames + kMostFrames - 1;
  }
  const std::uint32_t epoch = timing_epoch.load(std::memory_order_acquire);
  stack.clock = Clock::Current();
  storage::NoteClock(stack.clock.rate());
  stack.epoch = epoch;
  return true;
}

// The value of Frame::scope.
std::uintptr_t PlaceOf(const perftrack_timer& scope, std::uintptr_t stack_pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(&scope);
  return address >= stack_pointer ? address : address | std::uintptr_t{1} << 63;
}

// A scope is over if another thread has ended it, or if a longjmp has left it: then the stack has
// shrunk past it, or a new scope has its place.
bool IsOver(const Frame& frame, std::uintptr_t new_place, std::uintptr_t stack_pointer) {
  return frame.scope < stack_pointer || frame.scope == new_place || Load(frame.serial) == 0;
}

[[gnu::noinline]] void DropFinished(TimerStack& stack, const Timer& timer, std::uintptr_t scope,
                                    std::uintptr_t stack_pointer) {
  const auto* outer = static_cast<const Frame*>(*timer.active);
  if (outer != nullptr && outer->scope == scope) stack.AbandonAbove(outer - 1);
  while (IsOver(*stack.top, scope, stack_pointer)) {
    stack.AbandonAbove(stack.top - 1);
  }
  // One that another thread has ended may lie beneath open ones. Its key is no longer active.
  if (auto* ended = static_cast<Frame*>(*timer.active);
      ended != nullptr && Load(ended->serial) == 0) {
    *std::exchange(ended->active, nullptr) = nullptr;
  }
}

// Another thread may read `inner_ns` as it ends the scope.
void AddInner(Frame& frame, std::uint64_t ns) { Store(frame.inner_ns, frame.inner_ns + ns); }

PERFTRACK_ALWAYS_INLINE_ void AddCall(Timer& timer, std::uint64_t ticks, std::int64_t ns) {
  perftrack_add_to_distribution(&timer.values, ns);
  PERFTRACK_ADD_(timer.cycles, ticks);
}

PERFTRACK_ALWAYS_INLINE_ void AddSelf(Node& node, std::int64_t ns, std::uint64_t inner_ns) {
  PERFTRACK_ADD_(node.self_ns.count, Clock::Elapsed(inner_ns, static_cast<std::uint64_t>(ns)));
}

PERFTRACK_ALWAYS_INLINE_ void Push(TimerStack& stack, perftrack_timer& scope, Timer& timer,
                                   Node* node, void** active, std::uintptr_t place) {
  Frame* const frame = ++stack.top;
  scope.target = &timer;
  scope.frame = frame;
  scope.epoch = stack.epoch;
  Store(frame->serial, scope.serial = ++stack.serial);
  frame->scope = place;
  frame->active = active;
  frame->node = node;
  Store(frame->inner_ns, 0);
  if (active != nullptr) *active = frame;
}

[[gnu::noinline]] void BeginAnyhow(perftrack_timer& scope, Timer& timer,
                                   std::uintptr_t stack_pointer) {
  TimerStack& stack = OwnStack();
  scope.target = nullptr;
  if ((stack.busy || stack.epoch != timing_epoch.load(std::memory_order_relaxed)) &&
      !Prepare(stack)) {
    PERFTRACK_ADD_(timer.values.calls.count, 1);
    return;
  }
  const Busy busy(stack);
  const std::uintptr_t place = PlaceOf(scope, stack_pointer);
  auto* outer = static_cast<Frame*>(*timer.active);
  if (IsOver(*stack.top, place, stack_pointer) ||
      (outer != nullptr && (outer->scope == place || Load(outer->serial) == 0))) {
    DropFinished(stack, timer, place, stack_pointer);
    outer = static_cast<Frame*>(*timer.active);
  }

  const Node* parent = stack.top->node;
  Node* node = outer != nullptr ? outer->node
               : timer.last_node != nullptr && timer.last_parent == parent
                   ? timer.last_node
                   : FindNode(timer, parent);
  PERFTRACK_ADD_((outer != nullptr ? timer.recursive : timer.values.calls).count, 1);
  if (node == nullptr) return;
  PERFTRACK_ADD_(node->calls.count, 1);
  if (node == parent || stack.top == stack.limit) return;
  Push(stack, scope, timer, node, outer != nullptr ? nullptr : timer.active, place);
  // A recursive call has self time, but adds nothing to its key's total.
  if (outer != nullptr) scope.serial = ~scope.serial;
  scope.start = stack.clock.Read();
}

// For a scope whose frame is on another thread, or has been dropped. It becomes a root here.
void EndDetached(const perftrack_timer& scope, Frame& frame, std::uint64_t serial, bool outermost) {
  const Clock clock = Clock::Current();
  const std::uint64_t ticks = Clock::Elapsed(scope.start, clock.Read());
  std::uint64_t inner_ns = Load(frame.inner_ns, std::memory_order_acquire);
  if (!std::atomic_ref(frame.serial).compare_exchange_strong(serial, 0)) inner_ns = 0;
  if (!outermost || scope.epoch != timing_epoch.load(std::memory_order_relaxed)) return;

  Timer* timer = nullptr;
  Node* root = nullptr;
  {
    const Entry entry;
    timer = static_cast<Timer*>(ResolveLike(entry, *static_cast<Timer*>(scope.target)->cell));
    if (timer == nullptr) return;
    root = NodeOf(entry, *timer, nullptr);
  }
  const std::int64_t ns = clock.Nanoseconds(ticks);
  AddCall(*timer, ticks, ns);
  if (root != nullptr) AddSelf(*root, ns, inner_ns);
}

PERFTRACK_ALWAYS_INLINE_ void Pop(TimerStack& stack, const perftrack_timer& scope,
                                  std::uint64_t end) {
  Frame* const frame = stack.top;
  const std::uint64_t ticks = Clock::Elapsed(scope.start, end);
  const std::int64_t ns = stack.clock.Nanoseconds(ticks);
  stack.top = frame - 1;
  AddInner(frame[-1], static_cast<std::uint64_t>(ns));
  AddSelf(*frame->node, ns, frame->inner_ns);
  if (PERFTRACK_LIKELY_(frame->active != nullptr)) {
    *frame->active = nullptr;
    AddCall(*static_cast<Timer*>(scope.target), ticks, ns);
  }
}

[[gnu::noinline]] void EndAnyhow(const perftrack_timer& scope) {
  TimerStack& stack = OwnStack();
  Frame& frame = *static_cast<Frame*>(scope.frame);
  const bool outermost = static_cast<std::int64_t>(scope.serial) > 0;
  const std::uint64_t serial = outermost ? scope.serial : ~scope.serial;
  if (stack.busy || !std::less<>()(stack.bottom, &frame) || std::less<>()(stack.top, &frame) ||
      Load(frame.serial) != serial) {
    return EndDetached(scope, frame, serial, outermost);
  }
  const Busy busy(stack);
  if (scope.epoch != timing_epoch.load(std::memory_order_relaxed))
    return stack.AbandonAbove(&frame - 1);
  const std::uint64_t end = stack.clock.Read();
  stack.AbandonAbove(&frame);
  Pop(stack, scope, end);
}

}  // namespace

void TimerStack::AbandonAbove(const Frame* floor) {
  for (; top != floor; --top) {
    if (top->active != nullptr) *top->active = nullptr;
    AddInner(top[-1], top->inner_ns);
  }
}

}  // namespace perftrack::record

using namespace perftrack::record;

// These two take the usual cases with no call, and so save no registers.
void perftrack_begin_timer(perftrack_timer* scope, void* target) noexcept {
  const auto stack_pointer = reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa());
  const std::uintptr_t place = PlaceOf(*scope, stack_pointer);
  Timer& timer = *static_cast<Timer*>(target);
  TimerStack& stack = OwnStack();
  if (PERFTRACK_UNLIKELY_(stack.epoch != timing_epoch.load(std::memory_order_relaxed)) ||
      PERFTRACK_UNLIKELY_(stack.busy) ||
      PERFTRACK_UNLIKELY_(IsOver(*stack.top, place, stack_pointer))) {
    return BeginAnyhow(*scope, timer, stack_pointer);
  }
  Frame* const top = stack.top;
  Node* const node = timer.last_node;
  if (PERFTRACK_LIKELY_(*timer.active == nullptr)) {
    if (PERFTRACK_UNLIKELY_(node == nullptr) ||
        PERFTRACK_UNLIKELY_(timer.last_parent != top->node) ||
        PERFTRACK_UNLIKELY_(top == stack.limit) ||
        PERFTRACK_UNLIKELY_(!stack.clock.is_hardware())) {
      return BeginAnyhow(*scope, timer, stack_pointer);
    }
    const Busy busy(stack);
    PERFTRACK_ADD_(timer.values.calls.count, 1);
    PERFTRACK_ADD_(node->calls.count, 1);
    Push(stack, *scope, timer, node, timer.active, place);
    scope->start = perftrack_read_ticks();
  } else if (*timer.active == top) {
    scope->target = nullptr;
    PERFTRACK_ADD_(timer.recursive.count, 1);
    PERFTRACK_ADD_(top->node->calls.count, 1);
  } else {
    BeginAnyhow(*scope, timer, stack_pointer);
  }
}

void perftrack_end_timer(perftrack_timer* scope) noexcept {
  TimerStack& stack = OwnStack();
  if (PERFTRACK_UNLIKELY_(scope->frame != stack.top) ||
      PERFTRACK_UNLIKELY_(Load(stack.top->serial) != scope->serial) ||
      PERFTRACK_UNLIKELY_(scope->epoch != timing_epoch.load(std::memory_order_relaxed)) ||
      PERFTRACK_UNLIKELY_(stack.busy) || PERFTRACK_UNLIKELY_(!stack.clock.is_hardware())) {
    EndAnyhow(*scope);
  } else {
    const std::uint64_t end = perftrack_read_ticks();
    const Busy busy(stack);
    Pop(stack, *scope, end);
  }
  scope->target = nullptr;  // A second end does nothing.
}
