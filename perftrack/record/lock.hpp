#ifndef PERFTRACK_RECORD_LOCK_HPP_
#define PERFTRACK_RECORD_LOCK_HPP_

#include <mutex>
#include <new>

#include "perftrack/os/guards.hpp"

namespace perftrack::record {

// Holds the one mutex behind the rare steps of recording: taking a shard or a block. Its holder
// runs no code of the user's, not even a signal handler or malloc, and so can never wait for
// itself.
class Lock {
 public:
  Lock() = default;

  // In a forked child, where the thread that held it may be gone.
  static void Forget() { new (&mutex_) std::mutex; }

 private:
  static inline constinit std::mutex mutex_;

  os::SignalsBlocked blocked_;
  std::lock_guard<std::mutex> held_{mutex_};
};

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_LOCK_HPP_
