// The timers that are open on a thread, and which of them a new one is inside.
//
// Nothing tells the library of a longjmp, a fiber switch or a co_await, so it goes by addresses:
// a call is inside another if that one is still among its callers on the same stack.
#ifndef PERFTRACK_RECORD_FRAMES_HPP_
#define PERFTRACK_RECORD_FRAMES_HPP_

#include <array>
#include <boost/intrusive/set.hpp>
#include <functional>
#include <utility>

#include "perftrack/os/thread.hpp"
#include "perftrack/record/clock.hpp"
#include "perftrack/store/layout.hpp"

namespace perftrack::record {

struct Shard;

// Where a timer's own variable is.
enum class Home : std::uint8_t {
  kStack,
  kCoroutine,  // A scope that is not on the stack.
  kElsewhere,  // A timer of PERFTRACK_TIME_BEGIN that is not on the stack.
};

// Who is beginning a timer.
struct Caller {
  std::uintptr_t variable;  // The timer's address.
  std::uintptr_t stack_pointer;
  std::uintptr_t function_frame;    // 0 for PERFTRACK_TIME_BEGIN.
  void* code;                       // The return address.
  std::uintptr_t owning_frame = 0;  // See OwningFrame.
  Home home = Home::kStack;
};

// What keeps track of an open frame.
enum class Keeper : std::uint8_t {
  kChain,    // It is OpenTimers::top, or outside that.
  kFibers,   // It is on another stack than the thread's own.
  kWaiting,  // It is off the chain, and its timer is kElsewhere.
  kNone,     // It is a suspended coroutine's. Only its timer knows it.
};

using OrderHook =
    boost::intrusive::set_member_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>>;

struct Frame {
  Frame* outer() const { return reinterpret_cast<Frame*>(shared.outer); }

  store::Frame shared;
  // A call is "plain" if its timer is on the thread's own stack and it has its own path in the call
  // tree. This is then the timer's address, and otherwise 0. The fast paths serve only plain calls.
  // Of the fields below, they set only the caller's code, stack pointer and owning frame, and the
  // return address in `frame_record`.
  std::uintptr_t plain;
  Caller caller;
  Keeper keeper;
  std::uintptr_t position;                     // Its address in an AddressOrder.
  std::array<std::uintptr_t, 2> frame_record;  // What the caller's function frame held.
  Frame* next;
  // For InnermostScope. `sample_around` is valid only if `noted_serial` is this call's serial.
  std::uint64_t noted_serial;
  const store::Node* sample_around;
};

// Where a function keeps its caller's frame and its return address.
[[gnu::no_sanitize_address]] inline std::array<std::uintptr_t, 2> FrameRecordAt(
    std::uintptr_t function_frame) {
  const auto* words = reinterpret_cast<const volatile std::uintptr_t*>(function_frame);
  return {words[0], words[1]};
}

// The function frame that a site gave, if the timer surely ends before that function returns; or
// else 0. A coroutine may give a frame that it had earlier, or keep its timer in its caller's.
// `entry_frame` is the frame of the library function that the site called.
PERFTRACK_ALWAYS_INLINE_ std::uintptr_t OwningFrame(const void* timer, const void* function_frame,
                                                    const void* entry_frame) {
  const auto frame = reinterpret_cast<std::uintptr_t>(function_frame);
  const bool is_present = frame == *static_cast<const std::uintptr_t*>(entry_frame);
  return is_present && std::less<>()(entry_frame, timer) && std::less<>()(timer, function_frame)
             ? frame
             : 0;
}

// Whether a longjmp has surely left the function that began this call, as seen from a function on
// the same stack. The frame then lies below that function's, or its return address has changed.
PERFTRACK_ALWAYS_INLINE_ bool HasLostItsFunction(const Frame& frame, std::uintptr_t owning_frame) {
  const std::uintptr_t own = frame.caller.owning_frame;
  return own != 0 && (own < owning_frame || FrameRecordAt(own)[1] != frame.frame_record[1]);
}

struct OrderedFrame {
  Frame frame;
  OrderHook hook;

  friend bool operator<(const OrderedFrame& a, const OrderedFrame& b) {
    return a.frame.position < b.frame.position;
  }
};
using AddressOrder = boost::intrusive::multiset<
    OrderedFrame, boost::intrusive::member_hook<OrderedFrame, OrderHook, &OrderedFrame::hook>>;

struct FramesApart {
  AddressOrder fibers;
  AddressOrder waiting;
};

// What timing costs, in ticks.
struct TimerCosts {
  std::uint64_t whole;      // One call, as the timer around it sees it.
  std::uint64_t inside;     // The part of that between its own two readings of the clock.
  std::uint64_t recursive;  // A call that is direct recursion, and reads no clock.
};

struct OpenTimers {
  // `state` is the clock's epoch if the fast paths may run. With any clock but the processor's
  // counter, it also has this bit. While the frames are being changed, it is kBusy.
  static constexpr std::uint64_t kOtherClock = std::uint64_t{1} << 32;
  static constexpr std::uint64_t kBusy = std::uint64_t{1} << 33;  // A signal handler must keep out.

  std::uint64_t state;
  Frame* top;
  Frame* free;  // They are linked by `outer`.
  std::uint64_t serial;
  Clock clock;
  TimerCosts costs;
  bool has_costs;
  std::uint64_t folded_ns;  // Since a heavy path was last added.
  Frame* returned;          // Frames that other threads have ended.
  FramesApart* apart;
  os::StackRange fiber_stack;  // The latest addresses that were found to be one fiber's stack.
  Frame root;                  // Stands for no timer.
};

// The open call that the caller is inside, or the root. It takes calls that are over or waiting off
// the chain, and sets `caller.home`.
Frame& FindOuter(Shard& shard, Caller& caller, const store::Body& body);

// The same for an event, or null. It changes nothing.
Frame* OpenTimerAround(Shard& shard, std::uintptr_t stack_pointer);

// A frame for a call inside `outer`, or null without memory. Its call and time are yet to be set.
Frame* OpenFrame(Shard& shard, const Caller& caller, Frame& outer);

// For a frame of this shard whose call has ended. LeaveInside drops or detaches the calls that are
// still open inside it, and FreeFrame then recycles it.
void LeaveInside(Shard& shard, Frame& frame);
void FreeFrame(Shard& shard, Frame& frame);

// FreeFrame from another thread, which has already cleared the frame's serial. `owes_credit` is as
// in store::Credit.
void ReturnFrame(Frame& frame, bool owes_credit);

// Drops or detaches every open call on the chain, as when the clock changes.
void LeaveAllFrames(Shard& shard);

// Ends the timers that are still open when the thread ends. In C, pthread_exit does not.
void EndOpenTimers(Shard& shard);

// Whether `address` is above the caller's stack pointer on the same stack, which is a fiber's.
bool IsUpTheFiber(Shard& shard, std::uintptr_t address, std::uintptr_t stack_pointer);

// Whether a variable was in a function that has returned or been left by longjmp.
bool IsLeftBehind(Shard& shard, std::uintptr_t variable, std::uintptr_t stack_pointer);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_FRAMES_HPP_
