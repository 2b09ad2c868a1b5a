// Which thread has which shard, and the slow path on which a thread gets and grows its own.
#ifndef PERFTRACK_RECORD_THREADS_HPP_
#define PERFTRACK_RECORD_THREADS_HPP_

#include "perftrack/os/guards.hpp"
#include "perftrack/record/shard.hpp"

namespace perftrack::record {

// Held for each of the rare steps of recording. Signals wait meanwhile, so a handler that records
// never finds a step half done, or a lock taken by its own thread.
class SlowPath : os::KeepErrno {
 public:
  SlowPath();
  ~SlowPath();

  static bool IsHeld();  // By this thread.

  // False if this thread is on the slow path already, as when a fault's handler records.
  explicit operator bool() const { return outermost_; }

  // The calling thread's, which it is given at the first call. If there is none to be had, this is
  // null, and the event has been counted as dropped.
  Shard* OwnShard() const;

 private:
  os::SignalsBlocked blocked_;
  [[no_unique_address]] os::Unsanitized unsanitized_;
  bool outermost_;
};

// Like SlowPath::OwnShard, but quick once the thread has a shard.
inline Shard* OwnShard() {
  return PERFTRACK_LIKELY_(Shard::Current().is_owned()) ? &Shard::Current() : SlowPath().OwnShard();
}

// Brings the names of the threads that have numbers up to date.
void ReadThreadNames();

// The newest of the threads' shards, which leads to the rest. Any thread; it takes no lock.
Shard* FirstShard();

// These two take the calling thread's shard. LearnStack finds the bounds of the thread's stack. If
// it can guess the top part cheaply it does only that, and finds the whole at the next call.
void LearnStack(Shard& shard);
inline bool IsOnOwnStack(Shard& shard, std::uintptr_t address) {
  if (shard.stack_knowledge == StackKnowledge::kNone) LearnStack(shard);
  if (shard.stack_knowledge == StackKnowledge::kTop && !shard.stack.Holds(address))
    LearnStack(shard);
  return shard.stack.Holds(address);
}

// Asks the C library to report the end of each thread. Call it as early as possible.
void WatchThreads();
// Does so for the calling thread, even if it never records.
void WatchThisThread();
bool MainHasEnded();

// In a forked child.
void ForgetShards();

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_THREADS_HPP_
