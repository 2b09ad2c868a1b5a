#include "perftrack/record/frames.hpp"

#include "perftrack/os/memory.hpp"
#include "perftrack/record/paths.hpp"

namespace perftrack::record {
namespace {

using store::Load;
using store::Store;

// No fiber's stack is so small that two addresses this close could be in different ones.
constexpr std::uintptr_t kSurelyOneStack = 4096;
constexpr std::uintptr_t kLargestFiberStack = 16 << 20;
// A variable this far above a fiber's stack pointer is taken not to be on its stack.
constexpr std::uintptr_t kLargestFunctionFrame = 1 << 20;

FiberFrame& AsFiberFrame(Frame& frame) { return reinterpret_cast<FiberFrame&>(frame); }

std::uintptr_t VariableOf(const Frame& frame) {
  return frame.caller.variable != 0 ? frame.caller.variable : Load(frame.plain);
}

// Where a function keeps its caller's frame and its return address.
[[gnu::no_sanitize("address")]] std::array<std::uintptr_t, 2> FrameRecordAt(
    std::uintptr_t function_frame) {
  const auto* words = reinterpret_cast<const volatile std::uintptr_t*>(function_frame);
  return {words[0], words[1]};
}

void Unkeep(OpenTimers& timers, Frame& frame) {
  if (frame.keeper == Keeper::kChain) timers.top = frame.outer();
  if (frame.keeper == Keeper::kFibers)
    timers.fibers->erase(timers.fibers->iterator_to(AsFiberFrame(frame)));
  frame.keeper = Keeper::kNone;
}

// For a call that will never end. It stays counted, and its time goes to the timer around it.
void Drop(Shard& shard, Frame& frame) {
  Unkeep(shard.timers, frame);
  // If another thread has just ended it, that one returns it.
  if (std::atomic_ref(frame.shared.serial).exchange(0) != 0) FreeFrame(shard, frame);
}

// Cuts the chain back to `floor`. Calls on the stack have been left by a longjmp. The others are
// waiting, and go on apart from their callers, so they move to the root of the call tree.
void CutChain(Shard& shard, Frame& floor) {
  Frame* waiting = nullptr;
  while (shard.timers.top != &floor) {
    Frame& frame = *shard.timers.top;
    Store(floor.shared.inner_ns, floor.shared.inner_ns + frame.shared.inner_ns);
    if (frame.caller.home == Home::kStack || Load(frame.shared.serial) == 0) {
      Drop(shard, frame);
    } else {
      Unkeep(shard.timers, frame);
      frame.position = reinterpret_cast<std::uintptr_t>(std::exchange(waiting, &frame));
    }
  }
  for (Frame* outer = &shard.timers.root; waiting != nullptr;
       waiting = reinterpret_cast<Frame*>(outer->position)) {
    store::Frame& shared = waiting->shared;
    if (const Position moved = Descend(shard, *outer->shared.path, *shared.node->body);
        moved.node != nullptr) {
      Store(shared.node, moved.node, store::kRelease);
      Store(shared.path, moved.path);
    }
    Store(shared.outer, &outer->shared);
    Store(shared.outer_serial, Load(outer->shared.serial));
    outer = waiting;
  }
}

bool IsInside(const Frame& inner, const Frame& outer) {
  const Frame* frame = &inner;
  while (frame->keeper == Keeper::kFibers && frame->outer() != &outer &&
         frame->shared.outer_serial == Load(frame->outer()->shared.serial))
    frame = frame->outer();
  return frame->keeper == Keeper::kFibers && frame->outer() == &outer;
}

// Those that a longjmp has left come just before their outer call, at lower addresses.
void DropInsideFiberFrame(Shard& shard, Frame& outer) {
  FiberFrames& fibers = *shard.timers.fibers;
  const auto self = fibers.iterator_to(AsFiberFrame(outer));
  auto first = self;
  while (first != fibers.begin() && IsInside(std::prev(first)->frame, outer)) --first;
  while (first != self) {
    Frame& left = (first++)->frame;
    Store(left.shared.outer->inner_ns, left.shared.outer->inner_ns + left.shared.inner_ns);
    Drop(shard, left);
  }
}

void TakeBackReturned(Shard& shard) {
  if (Load(shard.timers.returned) == nullptr) return;
  for (Frame* frame = std::atomic_ref(shard.timers.returned).exchange(nullptr); frame != nullptr;) {
    if (frame->keeper == Keeper::kChain) CutChain(shard, *frame->outer());
    FreeFrame(shard, *std::exchange(frame, frame->next));
  }
}

auto FirstFiberFrameFrom(FiberFrames& fibers, std::uintptr_t address) {
  return fibers.lower_bound(
      address, [](const FiberFrame& a, std::uintptr_t b) { return a.frame.position < b; });
}

Frame& FindOuterInFiber(Shard& shard, const Caller& caller) {
  OpenTimers& timers = shard.timers;
  while (timers.fibers != nullptr) {
    const auto above = FirstFiberFrameFrom(*timers.fibers, caller.stack_pointer);
    if (above == timers.fibers->end()) break;
    Frame& frame = above->frame;
    const std::uintptr_t gap = frame.position - caller.stack_pointer;
    if (gap >= kSurelyOneStack && (gap > kLargestFiberStack || !os::CallersReach(frame.position)))
      break;
    DropInsideFiberFrame(shard, frame);
    if (frame.caller.variable != caller.variable) return frame;
    Drop(shard, frame);
  }
  // A signal handler is inside what it interrupted. A fiber runs apart from its scheduler.
  return timers.top != &timers.root && os::IsOnSignalStack() ? *timers.top : timers.root;
}

// Whether the coroutine that began this frame has run on without waiting, and so led to the caller.
bool IsStillRunning(const Frame& frame, const Caller& caller) {
  const std::uintptr_t function_frame = frame.caller.function_frame;
  if (function_frame < caller.stack_pointer || FrameRecordAt(function_frame) != frame.frame_record)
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
bool IsApart(Shard& shard, const Frame& frame, const Caller& caller, const store::Body& body) {
  if (Load(frame.shared.serial) == 0 || VariableOf(frame) == caller.variable) return true;
  if (frame.caller.home == Home::kCoroutine) return !IsStillRunning(frame, caller);
  if (frame.caller.home == Home::kStack)
    return IsLeftBehind(shard, VariableOf(frame), caller.stack_pointer);
  // Such a timer holds all that comes until its end, except another task of the same key.
  return caller.home == Home::kElsewhere && caller.stack_pointer >= frame.caller.stack_pointer &&
         IsSameKey(*frame.shared.node->body, body);
}

}  // namespace

bool IsLeftBehind(Shard& shard, std::uintptr_t variable, std::uintptr_t stack_pointer) {
  return variable < stack_pointer && StackOf(shard).Holds(variable) &&
         shard.stack.Holds(stack_pointer) && !os::IsOnSignalStack();
}

Frame& FindOuter(Shard& shard, Caller& caller, const store::Body& body) {
  TakeBackReturned(shard);
  const bool in_fiber = !shard.stack.Holds(caller.stack_pointer);
  const std::uintptr_t room_above =
      in_fiber ? kLargestFunctionFrame : shard.stack.high - caller.stack_pointer;
  if (caller.variable - caller.stack_pointer >= room_above) {
    caller.home = caller.function_frame != 0 ? Home::kCoroutine : Home::kElsewhere;
    // A compiler may give the frame that a coroutine had before it last waited.
    if (caller.function_frame != 0 && caller.function_frame - caller.stack_pointer >= room_above)
      caller.function_frame = caller.stack_pointer;
  }
  if (in_fiber) return FindOuterInFiber(shard, caller);
  Frame* outer = shard.timers.top;
  for (Frame* frame = outer; frame != &shard.timers.root; frame = frame->outer()) {
    if (IsApart(shard, *frame, caller, body)) {
      outer = frame->outer();
    } else if (frame->caller.home != Home::kElsewhere) {
      break;
    }
  }
  CutChain(shard, *outer);
  return *outer;
}

Frame* OpenFrame(Shard& shard, const Caller& caller, Frame& outer) {
  OpenTimers& timers = shard.timers;
  const Keeper keeper = shard.stack.Holds(caller.stack_pointer) ? Keeper::kChain
                        : caller.home == Home::kStack           ? Keeper::kFibers
                                                                : Keeper::kNone;
  if (timers.free == nullptr || (keeper == Keeper::kFibers && timers.fibers == nullptr)) {
    const SlowPath slow;
    if (!slow) return nullptr;
    if (keeper == Keeper::kFibers && timers.fibers == nullptr) {
      void* memory = os::AllocateForever(sizeof(FiberFrames));
      if (memory == nullptr) return nullptr;
      timers.fibers = new (memory) FiberFrames;
    }
    if (timers.free == nullptr) {
      timers.free =
          shard.Add<Frame>(store::Type::kFrame, store::kNoKey, sizeof(FiberHook), Need::kConstant,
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
    if (caller.home == Home::kCoroutine) frame.frame_record = FrameRecordAt(caller.function_frame);
    return &frame;
  }
  Store(frame.shared.outer_serial, Load(outer.shared.serial));
  if (keeper == Keeper::kFibers) {
    // The timers of one function may be at any addresses, but an inner one must come first.
    frame.position = outer.keeper == Keeper::kFibers ? std::min(caller.variable, outer.position)
                                                     : caller.variable;
    timers.fibers->insert_before(FirstFiberFrameFrom(*timers.fibers, frame.position),
                                 AsFiberFrame(frame));
  }
  return &frame;
}

void LeaveInside(Shard& shard, Frame& frame) {
  if (frame.keeper == Keeper::kChain) CutChain(shard, frame);
  if (frame.keeper == Keeper::kFibers) DropInsideFiberFrame(shard, frame);
}

void FreeFrame(Shard& shard, Frame& frame) {
  Unkeep(shard.timers, frame);
  frame.caller = {};
  frame.keeper = Keeper::kChain;
  Store(frame.shared.outer_serial, 0);
  Store(frame.shared.outer,
        reinterpret_cast<store::Frame*>(std::exchange(shard.timers.free, &frame)));
}

void ReturnFrame(Frame& frame) {
  Store(frame.plain, 0);
  std::atomic_ref returned(reinterpret_cast<Shard*>(frame.shared.thread)->timers.returned);
  frame.next = returned;
  while (!returned.compare_exchange_weak(frame.next, &frame)) continue;
}

void LeaveAllFrames(Shard& shard) {
  if (shard.timers.top != nullptr) CutChain(shard, shard.timers.root);
}

}  // namespace perftrack::record
