#include "perftrack/os/signals.hpp"

#include <poll.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <perftrack/error.hpp>

namespace perftrack::os {
namespace {

using Event = SignalQueue::Event;

constinit std::atomic<const Pipe<Event>*> open_queue = nullptr;

void Enqueue(int signal, siginfo_t* info, void*) {
  const KeepErrno keep_errno;
  if (const Pipe<Event>* queue = open_queue) {
    queue->Send({Event::kSignal, signal, info->si_code == SI_KERNEL});
  }
}

}  // namespace

SignalHandlers::SignalHandlers(std::span<const int> signals, Handler handler) {
  before_.reserve(signals.size());
  for (const int signal : signals) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    before_.emplace_back(signal, action);
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

void SignalHandlers::Restore() const {
  for (const auto& [signal, action] : before_) sigaction(signal, &action, nullptr);
}

SignalQueue::SignalQueue(std::span<const int> signals) {
  if (const Pipe<Event>* none = nullptr; !open_queue.compare_exchange_strong(none, &events_)) {
    throw Error("a process can be in only one call of Run or Top at a time");
  }
  handlers_.emplace(signals, Enqueue);
}

SignalQueue::~SignalQueue() {
  handlers_.reset();
  open_queue = nullptr;
}

Event SignalQueue::Wait(int descriptor, Deadline deadline) const {
  while (true) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - Deadline::clock::now()).count();
    pollfd watched[] = {{events_.read_end(), POLLIN, 0}, {descriptor, POLLIN, 0}};
    const int ready =
        poll(watched, 2, static_cast<int>(std::clamp<std::int64_t>(left, 0, INT_MAX)));
    if (const std::optional<Event> signal = events_.Receive()) return *signal;
    if (watched[1].revents != 0) return {Event::kReadable};
    if (ready == 0 && left <= 0) return {Event::kTimeout};
  }
}

}  // namespace perftrack::os
