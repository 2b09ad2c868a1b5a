#include "perftrack/record/frames.hpp"

#include "perftrack/os/memory.hpp"
#include "perftrack/record/paths.hpp"
#include "perftrack/record/threads.hpp"

namespace perftrack::record {
namespace {

using store::Load;
using store::Store;

// No fiber's stack is so small that two addresses this close could be in different ones.
constexpr std::uintptr_t kSurelyOneStack = 4096;
constexpr std::uintptr_t kLargestFiberStack = 16 << 20;
// A variable this far above a fiber's stack pointer is taken not to be on its stack.
constexpr std::uintptr_t kLargestFunctionFrame = 1 << 20;

OrderedFrame& AsOrdered(Frame& frame) { return reinterpret_cast<OrderedFrame&>(frame); }

std::uintptr_t VariableOf(const Frame& frame) {
  return frame.caller.variable != 0 ? frame.caller.variable : Load(frame.plain);
}

// AArch64 keeps the frame record at the bottom of a frame, where a later and larger frame may leave
// it untouched. But it also chains the records, and a live one is in that chain.
bool ChainPassesOver([[maybe_unused]] std::uintptr_t function_frame) {
#ifdef __aarch64__
  auto record = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  while (record < function_frame) {
    const std::uintptr_t next = FrameRecordAt(record)[0];
    if (next <= record || next % 8 != 0) return false;  // Some caller keeps no chain.
    record = next;
  }
  return record != function_frame;
#else
  return false;
#endif
}

void Unkeep(OpenTimers& timers, Frame& frame) {
  if (frame.keeper == Keeper::kChain) timers.top = frame.outer();
  if (frame.keeper == Keeper::kFibers || frame.keeper == Keeper::kWaiting) {
    AddressOrder& order =
        frame.keeper == Keeper::kFibers ? timers.apart->fibers : timers.apart->waiting;
    order.erase(order.iterator_to(AsOrdered(frame)));
  }
  frame.keeper = Keeper::kNone;
}

// Keeps such a frame by its timer's address, to notice if that timer is begun again without having
// ended.
void KeepIfWaiting(OpenTimers& timers, Frame& frame) {
  if (frame.caller.home != Home::kElsewhere) return;
  frame.keeper = Keeper::kWaiting;
  frame.position = frame.caller.variable;
  timers.apart->waiting.insert(AsOrdered(frame));
}

void AddSelfTime(Position position, std::uint64_t ns) {
  PERFTRACK_ADD_(position.node->self_ns.count, ns);
  if (position.node->role == store::Role::kFolded) PERFTRACK_ADD_(position.path->self_ns.count, ns);
}

// Adds what a reset has counted of a call that will not add its own time. Returns its self time.
std::uint64_t SettleCredit(store::Frame& frame, std::uint64_t serial) {
  const store::Credit credit = CreditOf(frame);
  if (credit.serial != serial) return 0;
  Store(frame.credit.owed, 0);
  AddSelfTime({frame.node, frame.path}, credit.self_ns);
  PERFTRACK_ADD_(frame.node->body->ns.count, credit.ns);
  PERFTRACK_ADD_(frame.node->body->ticks.count, credit.ticks);
  return credit.self_ns;
}

// For a call that will never end. It stays counted, and its time goes to the timer around it.
// Returns the part of that time which a reset has given to the call itself.
std::uint64_t Drop(Shard& shard, Frame& frame) {
  Unkeep(shard.timers, frame);
  const std::uint64_t serial = std::atomic_ref(frame.shared.serial).exchange(0);
  if (serial == 0) return 0;  // Another thread has just ended it, and returns it.
  const std::uint64_t self_ns = SettleCredit(frame.shared, serial);
  FreeFrame(shard, frame);
  return self_ns;
}

void AddInner(store::Frame& frame, std::uint64_t ns) { Store(frame.inner_ns, frame.inner_ns + ns); }

void DropIntoOuter(Shard& shard, Frame& frame) {
  store::Frame& around = *frame.shared.outer;
  AddInner(around, frame.shared.inner_ns);
  AddInner(around, Drop(shard, frame));
}

void MoveInTree(store::Frame& frame, Position position) {
  const Position before{frame.node, frame.path};
  if (position.node == nullptr || position.node == before.node) return;
  Store(frame.node, position.node, std::memory_order_seq_cst);
  Store(frame.path, position.path);
  // What a reset has counted stays where it was counted.
  if (const store::Credit credit = CreditOf(frame); credit.serial == Load(frame.serial)) {
    Store(frame.credit.self_ns, 0);
    AddInner(frame, credit.self_ns);
    AddSelfTime(before, credit.self_ns);
  }
}

// Cuts the chain back to `floor`. Calls on the stack have been left by a longjmp. The others are
// waiting, and go on apart from their callers, so they move to the root of the call tree.
void CutChain(Shard& shard, Frame& floor) {
  Frame* waiting = nullptr;
  while (shard.timers.top != &floor) {
    Frame& frame = *shard.timers.top;
    AddInner(floor.shared, frame.shared.inner_ns);
    if (frame.caller.home == Home::kStack || Load(frame.shared.serial) == 0) {
      AddInner(floor.shared, Drop(shard, frame));
    } else {
      Unkeep(shard.timers, frame);
      frame.position = reinterpret_cast<std::uintptr_t>(std::exchange(waiting, &frame));
    }
  }
  for (Frame* outer = &shard.timers.root; waiting != nullptr;) {
    store::Frame& shared = waiting->shared;
    MoveInTree(shared, Descend(shard, *outer->shared.path, *shared.node->body));
    Store(shared.outer, &outer->shared);
    Store(shared.outer_serial, Load(outer->shared.serial));
    outer = std::exchange(waiting, reinterpret_cast<Frame*>(waiting->position));
    KeepIfWaiting(shard.timers, *outer);
  }
}

bool IsInside(const Frame& inner, const Frame& outer) {
  const Frame* frame = &inner;
  while (frame->keeper == Keeper::kFibers && frame->outer() != &outer &&
         frame->shared.outer_serial == Load(frame->outer()->shared.serial))
    frame = frame->outer();
  return frame->keeper == Keeper::kFibers && frame->outer() == &outer;
}

// Drops the calls that a longjmp has left inside `outer`. They are at lower addresses, and so come
// just before it in the order.
void DropInsideInFiber(Shard& shard, Frame& outer) {
  AddressOrder& fibers = shard.timers.apart->fibers;
  const auto self = fibers.iterator_to(AsOrdered(outer));
  auto first = self;
  while (first != fibers.begin() && IsInside(std::prev(first)->frame, outer)) --first;
  while (first != self) DropIntoOuter(shard, (first++)->frame);
}

void TakeBackReturned(Shard& shard) {
  if (Load(shard.timers.returned) == nullptr) return;
  for (Frame* frame = std::atomic_ref(shard.timers.returned).exchange(nullptr); frame != nullptr;) {
    if (frame->keeper == Keeper::kChain) CutChain(shard, *frame->outer());
    if (Load(frame->shared.credit.owed) != 0)
      SettleCredit(frame->shared, Load(frame->shared.credit.serial));
    FreeFrame(shard, *std::exchange(frame, frame->next));
  }
}

auto FirstFrom(AddressOrder& frames, std::uintptr_t address) {
  return frames.lower_bound(
      address, [](const OrderedFrame& a, std::uintptr_t b) { return a.frame.position < b; });
}

Frame& FindOuterInFiber(Shard& shard, const Caller& caller) {
  OpenTimers& timers = shard.timers;
  while (timers.apart != nullptr) {
    const auto above = FirstFrom(timers.apart->fibers, caller.stack_pointer);
    if (above == timers.apart->fibers.end()) break;
    Frame& frame = above->frame;
    if (!IsUpTheFiber(shard, frame.position, caller.stack_pointer)) break;
    DropInsideInFiber(shard, frame);
    if (frame.caller.variable != caller.variable) return frame;
    Drop(shard, frame);
  }
  // A signal handler is inside what it interrupted. A fiber runs apart from its scheduler.
  return timers.top != &timers.root && os::IsOnSignalStack() ? *timers.top : timers.root;
}

// Whether the coroutine that began this frame has run on without waiting, and so led to the caller.
bool IsStillRunning(const Frame& frame, const Caller& caller) {
  const std::uintptr_t function_frame = frame.caller.function_frame;
  if (function_frame < std::max(caller.stack_pointer, caller.owning_frame) ||
      FrameRecordAt(function_frame) != frame.frame_record || ChainPassesOver(function_frame))
    return false;
  if (caller.home != Home::kCoroutine || caller.function_frame != function_frame) return true;
  // A loop resumes one coroutine after another in the same spot. Within one of them, each scope
  // that is open was begun by other code of the same function.
  for (const Frame* open = &frame; open->caller.function_frame == function_frame;
       open = open->outer()) {
    if (open->caller.code == caller.code) return false;
  }
  return os::IsSameFunction(frame.caller.code, caller.code);
}

// Whether the caller is known not to be inside this frame of the chain.
bool IsApart(Shard& shard, const Frame& frame, const Caller& caller, const store::Body* body) {
  if (Load(frame.shared.serial) == 0 || VariableOf(frame) == caller.variable) return true;
  if (frame.caller.home == Home::kCoroutine) return !IsStillRunning(frame, caller);
  if (frame.caller.home == Home::kStack) {
    return IsLeftBehind(shard, VariableOf(frame), caller.stack_pointer) ||
           (IsOnOwnStack(shard, caller.stack_pointer) &&
            HasLostItsFunction(frame, caller.owning_frame) && !os::IsOnSignalStack());
  }
  // A timer of PERFTRACK_TIME_BEGIN that is not on the stack contains all that begins before it
  // ends, except another task of the same key.
  return caller.home == Home::kElsewhere && caller.stack_pointer >= frame.caller.stack_pointer &&
         IsSameKey(*frame.shared.node->body, *body);
}

// If a timer is begun while it is still open, a longjmp has skipped its end. The calls that seemed
// to be inside it move up in the tree.
void DropEarlierCall(Shard& shard, std::uintptr_t variable) {
  OpenTimers& timers = shard.timers;
  AddressOrder& waiting = timers.apart->waiting;
  if (const auto earlier = FirstFrom(waiting, variable);
      earlier != waiting.end() && earlier->frame.position == variable) {
    Drop(shard, earlier->frame);
    return;
  }
  Frame* earlier = timers.top;
  Frame* held = nullptr;
  for (; earlier != &timers.root && earlier->caller.variable != variable;
       earlier = earlier->outer()) {
    earlier->position = reinterpret_cast<std::uintptr_t>(std::exchange(held, earlier));
  }
  if (earlier == &timers.root) return;
  timers.top = earlier;
  DropIntoOuter(shard, *earlier);
  for (; held != nullptr; held = reinterpret_cast<Frame*>(held->position)) {
    const Position moved = Descend(shard, *timers.top->shared.path, *held->shared.node->body);
    if (moved.node != nullptr && moved.node->role == store::Role::kPath)
      MoveInTree(held->shared, moved);
    Store(held->shared.outer, &std::exchange(timers.top, held)->shared);
  }
}

Frame& FindOuterInChain(Shard& shard, const Caller& caller, const store::Body& body) {
  Frame* outer = shard.timers.top;
  for (Frame* frame = outer; frame != &shard.timers.root; frame = frame->outer()) {
    if (IsApart(shard, *frame, caller, &body)) {
      outer = frame->outer();
    } else if (frame->caller.home != Home::kElsewhere) {
      break;
    }
  }
  CutChain(shard, *outer);
  return *outer;
}

}  // namespace

bool IsUpTheFiber(Shard& shard, std::uintptr_t address, std::uintptr_t stack_pointer) {
  const std::uintptr_t gap = address - stack_pointer;
  if (gap < kSurelyOneStack || gap > kLargestFiberStack) return gap < kSurelyOneStack;
  // Unwinding takes microseconds, so what it has shown is kept.
  os::StackRange& known = shard.timers.fiber_stack;
  if (!known.Holds(address) || stack_pointer + kSurelyOneStack <= known.low) {
    if (!os::CallersReach(address)) return false;
    known = {stack_pointer, address + 1};
  }
  known.low = std::min(known.low, stack_pointer);
  return true;
}

bool IsLeftBehind(Shard& shard, std::uintptr_t variable, std::uintptr_t stack_pointer) {
  return variable < stack_pointer && IsOnOwnStack(shard, variable) &&
         IsOnOwnStack(shard, stack_pointer) && !os::IsOnSignalStack();
}

Frame& FindOuter(Shard& shard, Caller& caller, const store::Body& body) {
  TakeBackReturned(shard);
  const bool in_fiber = !IsOnOwnStack(shard, caller.stack_pointer);
  const std::uintptr_t room_above =
      in_fiber ? kLargestFunctionFrame : shard.stack.high - caller.stack_pointer;
  if (caller.variable - caller.stack_pointer >= room_above) {
    caller.home = caller.function_frame != 0 ? Home::kCoroutine : Home::kElsewhere;
    // A compiler may give the frame that a coroutine had before it last waited.
    if (caller.function_frame != 0 && caller.function_frame - caller.stack_pointer >= room_above)
      caller.function_frame = caller.stack_pointer;
  }
  if (caller.home == Home::kElsewhere && shard.timers.apart != nullptr)
    DropEarlierCall(shard, caller.variable);
  return in_fiber ? FindOuterInFiber(shard, caller) : FindOuterInChain(shard, caller, body);
}

Frame* OpenTimerAround(Shard& shard, std::uintptr_t stack_pointer) {
  OpenTimers& timers = shard.timers;
  if (timers.state == 0) return nullptr;
  if (PERFTRACK_UNLIKELY_(!IsOnOwnStack(shard, stack_pointer))) {
    if (timers.apart != nullptr && timers.state != OpenTimers::kBusy) {
      const auto above = FirstFrom(timers.apart->fibers, stack_pointer);
      if (above != timers.apart->fibers.end() &&
          IsUpTheFiber(shard, above->frame.position, stack_pointer))
        return &above->frame;
    }
    if (timers.top == &timers.root || !os::IsOnSignalStack()) return nullptr;
  }
  // A signal handler may find the chain half changed, so it looks no further than the top.
  const bool busy = timers.state == OpenTimers::kBusy;
  for (Frame* frame = timers.top; frame != nullptr && frame != &timers.root;
       frame = busy ? nullptr : frame->outer()) {
    if (PERFTRACK_LIKELY_(Load(frame->plain) >= stack_pointer && Load(frame->shared.serial) != 0) ||
        !IsApart(shard, *frame, {UINTPTR_MAX, stack_pointer, 0, nullptr}, nullptr))
      return frame;
  }
  return nullptr;
}

Frame* OpenFrame(Shard& shard, const Caller& caller, Frame& outer) {
  OpenTimers& timers = shard.timers;
  const Keeper keeper = IsOnOwnStack(shard, caller.stack_pointer) ? Keeper::kChain
                        : caller.home == Home::kStack             ? Keeper::kFibers
                                                                  : Keeper::kNone;
  const bool lacks_order =
      timers.apart == nullptr && (keeper == Keeper::kFibers || caller.home == Home::kElsewhere);
  if (timers.free == nullptr || lacks_order) {
    const SlowPath slow;
    if (!slow) return nullptr;
    if (lacks_order) {
      void* memory = os::AllocateForever(sizeof(FramesApart));
      if (memory == nullptr) return nullptr;
      timers.apart = new (memory) FramesApart;
    }
    if (timers.free == nullptr) {
      timers.free =
          shard.Add<Frame>(store::Type::kFrame, store::kNoKey, sizeof(OrderHook), Need::kConstant,
                           [&](Frame& frame) { frame.shared.thread = &shard.thread; });
    }
    if (timers.free == nullptr) return nullptr;
  }
  Frame& frame = *std::exchange(timers.free, timers.free->outer());
  Store(frame.shared.outer, &outer.shared);
  Store(frame.plain, 0);
  frame.caller = caller;
  frame.keeper = keeper;
  if (keeper == Keeper::kChain) {
    timers.top = &frame;
    if (caller.home == Home::kCoroutine || caller.owning_frame != 0)
      frame.frame_record = FrameRecordAt(caller.function_frame);
    return &frame;
  }
  Store(frame.shared.outer_serial, Load(outer.shared.serial));
  if (keeper == Keeper::kFibers) {
    // The timers of one function may be at any addresses, but an inner one must come first.
    frame.position = outer.keeper == Keeper::kFibers ? std::min(caller.variable, outer.position)
                                                     : caller.variable;
    AddressOrder& fibers = timers.apart->fibers;
    fibers.insert_before(FirstFrom(fibers, frame.position), AsOrdered(frame));
  }
  KeepIfWaiting(timers, frame);
  return &frame;
}

void LeaveInside(Shard& shard, Frame& frame) {
  if (frame.keeper == Keeper::kChain) CutChain(shard, frame);
  if (frame.keeper == Keeper::kFibers) DropInsideInFiber(shard, frame);
}

void FreeFrame(Shard& shard, Frame& frame) {
  Unkeep(shard.timers, frame);
  frame.caller = {};
  frame.keeper = Keeper::kChain;
  Store(frame.shared.outer_serial, 0);
  Store(frame.shared.outer,
        reinterpret_cast<store::Frame*>(std::exchange(shard.timers.free, &frame)));
}

void ReturnFrame(Frame& frame, bool owes_credit) {
  Store(frame.shared.credit.owed, owes_credit ? 1 : 0);
  Store(frame.plain, 0);
  std::atomic_ref returned(reinterpret_cast<Shard*>(frame.shared.thread)->timers.returned);
  frame.next = returned;
  while (!returned.compare_exchange_weak(frame.next, &frame)) continue;
}

void LeaveAllFrames(Shard& shard) {
  if (shard.timers.top != nullptr) CutChain(shard, shard.timers.root);
}

}  // namespace perftrack::record
