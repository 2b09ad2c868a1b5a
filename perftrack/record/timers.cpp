// Beginning and ending timers.
//
// Each thread adds up what its timers have cost so far, and subtracts that from every reading of
// the clock. So a timer's cost is left out of the calls around it.
#include "perftrack/os/process.hpp"
#include "perftrack/record/keys.hpp"
#include "perftrack/record/paths.hpp"
#include "perftrack/record/threads.hpp"
#include "perftrack/record/timer_costs.hpp"

namespace perftrack::record {
namespace {

using store::Body;
using store::Load;
using store::Node;
using store::Store;

// Past the limit on paths, one is added each time that folded calls have taken this long.
constexpr std::uint64_t kHeavyNs = 1'000'000;

// Set in a timer's `frame` if that is the frame of another call, which this one overlaps. See
// BeginBeside.
constexpr std::uintptr_t kBeside = 1;

PERFTRACK_ALWAYS_INLINE_ void SetState(OpenTimers& timers, std::uint64_t state) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  timers.state = state;
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

class Busy : os::Guard {
 public:
  explicit Busy(OpenTimers& timers) : timers_(timers) { SetState(timers_, OpenTimers::kBusy); }
  ~Busy() { SetState(timers_, state_); }

 private:
  OpenTimers& timers_;
  std::uint64_t state_ = timers_.state;
};

PERFTRACK_ALWAYS_INLINE_ void Begin(perftrack_timer& timer, void* frame, Node& node,
                                    std::uint64_t serial) {
  timer.frame = frame;
  timer.target = &node;
  timer.serial = serial;
  timer.check = ~serial;
}

template <class ReadClock>
PERFTRACK_ALWAYS_INLINE_ void Start(Shard& shard, perftrack_timer& timer, Frame& frame,
                                    Position position, ReadClock read) {
  const std::uint64_t serial = ++shard.timers.serial;
  Begin(timer, &frame, *position.node, serial);
  Store(frame.shared.node, position.node);
  Store(frame.shared.path, position.path);
  Store(frame.shared.inner_ns, 0);
  timer.start = read();
  Store(frame.shared.start, timer.start - shard.thread.timer_ticks);
  Store(frame.shared.serial, serial, store::kRelease);
}

// Direct recursion adds nothing to its key's total or to anyone's self time, so it needs no frame.
PERFTRACK_ALWAYS_INLINE_ bool Repeats(const Frame& outer, const Node& node) {
  return node.body == outer.shared.node->body && node.recursive != 0;
}

// A timer of PERFTRACK_TIME_BEGIN whose variable was there when `outer` began, as in a local array.
PERFTRACK_ALWAYS_INLINE_ bool MayBeTask(const Frame& outer, const perftrack_timer& timer,
                                        const void* function_frame) {
  return function_frame == nullptr &&
         reinterpret_cast<std::uintptr_t>(&timer) >= outer.caller.stack_pointer;
}

PERFTRACK_ALWAYS_INLINE_ void AddCost(Shard& shard, std::uint64_t ticks) {
  Store(shard.thread.timer_ticks, shard.thread.timer_ticks + ticks);
}

// Adds the time of a call that has ended. `elsewhere` is the part of it that a reset has already
// counted in another shard.
PERFTRACK_ALWAYS_INLINE_ void AddCall(Node& node, std::uint64_t ticks, std::uint64_t ns,
                                      std::uint64_t inner_ns, const store::Credit& elsewhere = {}) {
  PERFTRACK_ADD_(node.self_ns.count, ns - inner_ns - elsewhere.self_ns);
  if (PERFTRACK_UNLIKELY_(node.recursive != 0)) return;
  Body& body = *node.body;
  PERFTRACK_ADD_(body.ns.count, ns - elsewhere.ns);
  PERFTRACK_ADD_(body.ticks.count, ticks - elsewhere.ticks);
  perftrack_add_value(&body.shared, static_cast<std::int64_t>(ns));
}

// Returns the call's ticks. Readers must then see its time in the outer call, then see it closed,
// and only then see its time added. Otherwise they could count that time twice.
PERFTRACK_ALWAYS_INLINE_ std::uint64_t Stop(Shard& shard, const Frame& frame, std::uint64_t now) {
  const TimerCosts& costs = shard.timers.costs;
  const std::uint64_t spent = shard.thread.timer_ticks;
  Store(shard.thread.timer_ticks, spent + costs.whole);
  return Clock::Elapsed(frame.shared.start + costs.inside, now - spent);
}

// The timers' cost varies, so taking it out could leave a call shorter than those inside it.
PERFTRACK_ALWAYS_INLINE_ std::uint64_t DurationOf(const Shard& shard, const Frame& frame,
                                                  std::uint64_t ticks) {
  return std::max(shard.timers.clock.Nanoseconds(ticks), frame.shared.inner_ns);
}

// Brings the thread's timers up to date with the clock, and with the thread itself if it is new.
void Prepare(Shard& shard, std::uint32_t epoch) {
  OpenTimers& timers = shard.timers;
  SetState(timers, OpenTimers::kBusy);
  LeaveAllFrames(shard);
  timers.top = &timers.root;
  timers.root.shared.node = timers.root.shared.path = &shard.thread.root;
  if (shard.stack_knowledge == StackKnowledge::kNone) LearnStack(shard);
  timers.root.plain = shard.stack.high;
  timers.clock = Clock::Current();
  timers.costs = {};
  timers.has_costs = !timers.clock.is_real();
  timers.serial = std::uint64_t{epoch} << store::kEpochShift |
                  (timers.serial & ((std::uint64_t{1} << store::kEpochShift) - 1));
  timers.clock.Publish(epoch);
  SetState(timers, epoch | (timers.clock.is_hardware() ? 0 : OpenTimers::kOtherClock));
}

bool IsFoldedAbove(const Frame& outer, const Body& body) {
  const Frame* frame = &outer;
  for (int looked = 0; looked < 1000 && frame->shared.path->role == store::Role::kFiller;
       ++looked) {
    if (IsSameKey(*frame->shared.node->body, body)) return true;
    if (frame->shared.outer_serial != 0 &&
        frame->shared.outer_serial != Load(frame->outer()->shared.serial))
      break;
    frame = frame->outer();
  }
  return false;
}

// For a signal handler that has interrupted a timer's begin or end. Its call becomes a root.
void BeginApart(Shard& shard, perftrack_timer& timer, Body& body) {
  Node* node = Descend(shard, shard.thread.root, body).node;
  CountCall(node);
  const Clock clock = Clock::Current();
  // A clock of the program's own that has a timer in it would call itself for ever.
  if (node == nullptr || !clock.is_real()) return storage::Count(storage::Header().untimed);
  Begin(timer, &shard.timers.root, *node, std::uint64_t{clock_epoch} << store::kEpochShift);
  timer.start = clock.Read();
}

// For a call that has the key of `outer`, and may be either recursion or a separate task that
// overlaps it. If the same code began both, it is a task. Otherwise it may be recursion that was
// inlined, and is timed only if it outlasts `outer`.
void BeginBeside(Shard& shard, perftrack_timer& timer, Node& repeat, Frame& outer,
                 const void* code) {
  const bool is_task = code == outer.caller.code;
  CountCall(is_task ? outer.shared.node : &repeat);
  const std::uintptr_t frame = is_task ? reinterpret_cast<std::uintptr_t>(&shard.timers.root)
                                       : reinterpret_cast<std::uintptr_t>(&outer) | kBeside;
  Begin(timer, reinterpret_cast<void*>(frame), *outer.shared.node,
        is_task ? ++shard.timers.serial : Load(outer.shared.serial));
  timer.start = shard.timers.clock.Read();
}

[[gnu::noinline]] void BeginSlowly(perftrack_timer& timer, Body& body, void* function_frame,
                                   std::uintptr_t stack_pointer, void* code,
                                   std::uintptr_t owning_frame) noexcept {
  const os::KeepErrno keep_errno;
  Shard& shard = Shard::Current();
  OpenTimers& timers = shard.timers;
  if (timers.state == OpenTimers::kBusy) return BeginApart(shard, timer, body);
  if (const std::uint32_t epoch = clock_epoch; static_cast<std::uint32_t>(timers.state) != epoch)
    Prepare(shard, epoch);
  if (!timers.has_costs) LearnTimerCosts(shard);

  const Busy busy(timers);
  const std::uint64_t entered = timers.clock.is_real() ? timers.clock.Read() : 0;
  Caller caller{reinterpret_cast<std::uintptr_t>(&timer), stack_pointer,
                reinterpret_cast<std::uintptr_t>(function_frame), code, owning_frame};
  Frame& outer = FindOuter(shard, caller, body);
  const Position position = Descend(shard, *outer.shared.path, body, IsFoldedAbove(outer, body));
  if (position.node == nullptr) return CountCall(nullptr);
  // A call that is not on the stack may turn out to outlast the one around it.
  const bool repeats = caller.home == Home::kStack && Repeats(outer, *position.node);
  if (repeats && MayBeTask(outer, timer, function_frame))
    return BeginBeside(shard, timer, *position.node, outer, code);
  if (position.node->recursive != 0 && caller.home == Home::kStack &&
      outer.caller.home == Home::kCoroutine)
    storage::Flag(store::kDoubtfulRecursion);
  CountCall(position.node);
  Frame* frame = repeats ? nullptr : OpenFrame(shard, caller, outer);
  // This slow route costs more than LearnTimerCosts found, so its own time is added to the cost.
  if (entered != 0) AddCost(shard, Clock::Elapsed(entered, timers.clock.Read()));
  if (repeats) return AddCost(shard, timers.costs.recursive);
  if (frame == nullptr) return storage::Count(storage::Header().untimed);
  if (frame->keeper == Keeper::kChain && caller.home == Home::kStack &&
      position.node->role == store::Role::kPath) {
    frame->caller = {0, stack_pointer, 0, code, owning_frame};
    Store(frame->plain, caller.variable);
  }
  Start(shard, timer, *frame, position, [&] { return timers.clock.Read(); });
}

// For a call whose frame is another thread's, or was dropped, or never was. It becomes a root here.
void EndApart(const perftrack_timer& timer, Frame& frame) {
  const Clock clock = Clock::Current();
  const std::uint64_t ticks = Clock::Elapsed(timer.start, clock.Read());
  const auto* began = static_cast<const Node*>(timer.target);
  std::uint64_t inner_ns = 0;
  store::Credit credit{};
  if (std::uint64_t serial = timer.serial;
      std::atomic_ref(frame.shared.serial).compare_exchange_strong(serial, 0)) {
    began = Load(frame.shared.node, store::kAcquire);
    inner_ns = Load(frame.shared.inner_ns);
    credit = CreditOf(frame.shared);
    if (credit.serial != timer.serial) credit = {};
    ReturnFrame(frame, credit.serial != 0);
  }
  if (began->recursive != 0) return;
  void* body =
      OnSlowPath([&](Shard& shard) { return BodyOf(shard, *began->body->cell, Need::kConstant); });
  Shard& shard = Shard::Current();
  Node* node =
      body != nullptr ? Descend(shard, shard.thread.root, *static_cast<Body*>(body)).node : nullptr;
  if (node == nullptr) return storage::Count(storage::Header().untimed);
  AddCall(*node, ticks, clock.Nanoseconds(ticks), inner_ns, credit);
}

// The time of a folded call goes to its caller's filler as well, unless it now gets its own path.
Node& NodeOfFolded(Shard& shard, const store::Frame& frame, std::uint64_t ns) {
  OpenTimers& timers = shard.timers;
  const bool outermost_folded = frame.outer->path != frame.path;
  if (outermost_folded && (timers.folded_ns += ns) >= kHeavyNs) {
    timers.folded_ns = 0;
    if (Node* heavy = AddHeavyPath(shard, *frame.path->parent, *frame.node->body)) return *heavy;
  }
  PERFTRACK_ADD_(frame.path->self_ns.count, ns - frame.inner_ns);
  return *frame.node;
}

void EndOwn(Shard& shard, Frame& frame) {
  OpenTimers& timers = shard.timers;
  const Busy busy(timers);
  const std::uint64_t now = timers.clock.Read();
  LeaveInside(shard, frame);
  const store::Frame& shared = frame.shared;
  const std::uint64_t ticks = Stop(shard, frame, now);
  const std::uint64_t ns = DurationOf(shard, frame, ticks);
  if (shared.outer_serial == 0 || shared.outer_serial == Load(shared.outer->serial))
    Store(shared.outer->inner_ns, shared.outer->inner_ns + ns);
  Store(shared.serial, 0, store::kRelease);
  AddCall(
      shared.node->role == store::Role::kFolded ? NodeOfFolded(shard, shared, ns) : *shared.node,
      ticks, ns, shared.inner_ns);
  FreeFrame(shard, frame);
}

[[gnu::noinline]] void EndSlowly(perftrack_timer& timer) noexcept {
  const os::KeepErrno keep_errno;
  const auto address = reinterpret_cast<std::uintptr_t>(std::exchange(timer.frame, nullptr));
  // Its fields may be any bytes, if the unit that began it has recording compiled out.
  if (timer.check != ~timer.serial || timer.serial >> store::kEpochShift != (clock_epoch & 0xffff))
    return;
  Frame& frame = *reinterpret_cast<Frame*>(address & ~kBeside);
  const bool is_open = Load(frame.shared.serial) == timer.serial;
  if (is_open && (address & kBeside) != 0) return;
  Shard& shard = Shard::Current();
  const std::uint64_t state = shard.timers.state;
  if (is_open && frame.shared.thread == &shard.thread && state != 0 && state != OpenTimers::kBusy)
    return EndOwn(shard, frame);
  EndApart(timer, frame);
}

// Whether the fast path can serve the call: it is on the thread's own stack, the call around it is
// plain, and a free frame is at hand.
PERFTRACK_ALWAYS_INLINE_ bool IsPlain(const Shard& shard, const perftrack_timer& timer,
                                      std::uintptr_t stack_pointer, std::uintptr_t owning_frame) {
  if (PERFTRACK_UNLIKELY_(shard.timers.state != clock_epoch.load(std::memory_order_relaxed)))
    return false;
  const auto variable = reinterpret_cast<std::uintptr_t>(&timer);
  const std::uintptr_t outer_variable = Load(shard.timers.top->plain);
  return PERFTRACK_LIKELY_(stack_pointer >= shard.stack.low) &&
         PERFTRACK_LIKELY_(stack_pointer <= outer_variable) &&
         PERFTRACK_LIKELY_(variable != outer_variable) &&
         PERFTRACK_LIKELY_(variable >= stack_pointer) &&
         PERFTRACK_LIKELY_(variable < shard.stack.high) &&
         PERFTRACK_LIKELY_(shard.timers.free != nullptr) &&
         PERFTRACK_LIKELY_(!HasLostItsFunction(*shard.timers.top, owning_frame));
}

PERFTRACK_ALWAYS_INLINE_ void BeginPlain(Shard& shard, perftrack_timer& timer, Node& node,
                                         Node* path, std::uintptr_t stack_pointer, void* code,
                                         std::uintptr_t owning_frame) {
  OpenTimers& timers = shard.timers;
  const std::uint64_t state = timers.state;
  SetState(timers, OpenTimers::kBusy);
  PERFTRACK_ADD_(node.mark.calls, 1);
  Frame& frame = *timers.free;
  timers.free = frame.outer();
  Store(frame.shared.outer, &std::exchange(timers.top, &frame)->shared);
  Store(frame.plain, reinterpret_cast<std::uintptr_t>(&timer));
  frame.caller.stack_pointer = stack_pointer;
  frame.caller.code = code;
  frame.caller.owning_frame = owning_frame;
  if (owning_frame != 0) frame.frame_record[1] = FrameRecordAt(owning_frame)[1];
  Start(shard, timer, frame, {&node, path}, ReadTicks);
  SetState(timers, state);
}

// For a plain call that is recursive, or comes from another path than its key's last one.
[[gnu::noinline]] void BeginElsewhere(perftrack_timer& timer, Body& body, void* function_frame,
                                      std::uintptr_t stack_pointer, void* code,
                                      std::uintptr_t owning_frame) noexcept {
  Shard& shard = Shard::Current();
  Frame& outer = *shard.timers.top;
  Node* node = FindChild(shard, *outer.shared.path, body.item.id);
  if (PERFTRACK_UNLIKELY_(node == nullptr))
    return BeginSlowly(timer, body, function_frame, stack_pointer, code, owning_frame);
  if (node->recursive == 0) PERFTRACK_STORE_(body.shared.last.mark, &node->mark);
  if (!Repeats(outer, *node))
    return BeginPlain(shard, timer, *node, PathOf(*node), stack_pointer, code, owning_frame);
  if (MayBeTask(outer, timer, function_frame))
    return BeginSlowly(timer, body, function_frame, stack_pointer, code, owning_frame);
  AddCost(shard, shard.timers.costs.recursive);
  CountCall(node);
}

}  // namespace

void EndOpenTimers(Shard& shard) {
  OpenTimers& timers = shard.timers;
  while (static_cast<std::uint32_t>(timers.state) == clock_epoch && timers.top != &timers.root &&
         timers.top->caller.home == Home::kStack && Load(timers.top->shared.serial) != 0) {
    EndOwn(shard, *timers.top);
  }
  LeaveAllFrames(shard);
}

}  // namespace perftrack::record

using namespace perftrack;
using namespace perftrack::record;

[[gnu::noinline]] void perftrack_v1_begin_timer(perftrack_timer* timer, void* target,
                                                void* function_frame) noexcept {
  const auto stack_pointer = reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa());
  const uintptr_t owning_frame = OwningFrame(timer, function_frame, __builtin_frame_address(0));
  Shard& shard = Shard::Current();
  if (PERFTRACK_UNLIKELY_(!IsPlain(shard, *timer, stack_pointer, owning_frame))) {
    return BeginSlowly(*timer, BodyAt(target), function_frame, stack_pointer,
                       __builtin_return_address(0), owning_frame);
  }
  const perftrack_mark* last = PERFTRACK_LOAD_(BodyAt(target).shared.last.mark);
  if (PERFTRACK_UNLIKELY_(last == nullptr) ||
      PERFTRACK_UNLIKELY_(NodeAt(last).parent != shard.timers.top->shared.path)) {
    return BeginElsewhere(*timer, BodyAt(target), function_frame, stack_pointer,
                          __builtin_return_address(0), owning_frame);
  }
  BeginPlain(shard, *timer, NodeAt(last), &NodeAt(last), stack_pointer, __builtin_return_address(0),
             owning_frame);
}

[[gnu::noinline]] void perftrack_v1_end_timer(perftrack_timer* timer) noexcept {
  Shard& shard = Shard::Current();
  OpenTimers& timers = shard.timers;
  Frame* const frame = timers.top;
  if (PERFTRACK_UNLIKELY_(timer->frame != frame) ||
      PERFTRACK_UNLIKELY_(store::Load(frame->shared.serial) != timer->serial) ||
      PERFTRACK_UNLIKELY_(store::Load(frame->plain) == 0) ||
      PERFTRACK_UNLIKELY_(timers.state != clock_epoch.load(std::memory_order_relaxed))) {
    return EndSlowly(*timer);
  }
  const uint64_t now = ReadTicks();
  const uint64_t state = timers.state;
  SetState(timers, OpenTimers::kBusy);
  timer->frame = nullptr;  // A second end does nothing.
  const uint64_t ticks = Stop(shard, *frame, now);
  const uint64_t ns = DurationOf(shard, *frame, ticks);
  store::Frame* const outer = frame->shared.outer;
  store::Store(outer->inner_ns, outer->inner_ns + ns);
  store::Store(frame->shared.serial, 0, store::kRelease);
  timers.top = frame->outer();
  store::Store(frame->shared.outer,
               reinterpret_cast<store::Frame*>(std::exchange(timers.free, frame)));
  store::Node& node = *frame->shared.node;
  const uint64_t inner_ns = frame->shared.inner_ns;
  SetState(timers, state);
  AddCall(node, ticks, ns, inner_ns);
}
