// Taking over signals for a while.
#ifndef PERFTRACK_OS_SIGNALS_HPP_
#define PERFTRACK_OS_SIGNALS_HPP_

#include <array>
#include <chrono>
#include <csignal>
#include <span>
#include <utility>
#include <vector>

#include "perftrack/os/pipe.hpp"

namespace perftrack::os {

// Sets a handler for the life of the object. A signal that is ignored, as under nohup, stays so.
class SignalHandlers : Guard {
 public:
  using Handler = void (*)(int, siginfo_t*, void*);

  SignalHandlers(std::span<const int> signals, Handler handler);
  ~SignalHandlers() { Restore(); }

  // Safe in a forked child.
  void Restore() const;

 private:
  std::vector<std::pair<int, struct sigaction>> before_;
};

// While it lives, a write to a closed pipe or past the file size limit fails and does not kill.
inline SignalHandlers FailingWrites() {
  return {std::array{SIGPIPE, SIGXFSZ}, [](int, siginfo_t*, void*) {}};
}

// Turns signals into events to wait for, whichever thread gets them. One may exist at a time.
class SignalQueue : Guard {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  struct Event {
    enum Type { kSignal, kReadable, kTimeout };
    Type type = kTimeout;
    int signal = 0;
    bool from_kernel = false;  // As for Ctrl-C, which goes to the whole process group.
  };

  explicit SignalQueue(std::span<const int> signals);
  ~SignalQueue();

  // Signals come first. A descriptor at its end counts as readable.
  Event Wait(int descriptor, Deadline deadline = Deadline::max()) const;

  const SignalHandlers& handlers() const { return *handlers_; }

 private:
  Pipe<Event> events_{O_NONBLOCK};
  std::optional<SignalHandlers> handlers_;
};

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_SIGNALS_HPP_
