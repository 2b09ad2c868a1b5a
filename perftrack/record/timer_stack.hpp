// The timers that are open on a thread.
//
// Frames are kept by value, because a longjmp, a coroutine or a fiber can end scopes out of order,
// on another thread, or never. A scope knows its frame by its address and serial number.
#ifndef PERFTRACK_RECORD_TIMER_STACK_HPP_
#define PERFTRACK_RECORD_TIMER_STACK_HPP_

#include "perftrack/record/clock.hpp"
#include "perftrack/store/layout.hpp"

namespace perftrack::record {

struct Frame {
  std::uint64_t serial;  // Another thread that ends the scope sets it to 0.
  std::uintptr_t scope;  // The scope's address, with the top bit set if it is not on the stack.
  void** active;         // What to clear when it ends, if it is its key's outermost.
  store::Node* node;
  std::uint64_t inner_ns;  // Spent in timers inside it.
};

struct TimerStack {
  // Drops the frames above `floor`, or all of them. Their calls stay counted, with no time.
  void AbandonAbove(const Frame* floor);
  void Abandon() { AbandonAbove(bottom); }

  Frame* top;     // Null until the first timer.
  Frame* bottom;  // Stands for no timer.
  Frame* limit;
  std::uint64_t serial;
  std::uint32_t epoch;  // The timing epoch of `clock`.
  bool busy;  // A signal handler, or a clock that times itself, must leave the stack alone.
  Clock clock;
};

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_TIMER_STACK_HPP_
