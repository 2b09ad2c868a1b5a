#include "perftrack/os/guards.hpp"

#include <pthread.h>

#include <initializer_list>

namespace perftrack::os {

SignalsBlocked::SignalsBlocked() {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS})
    sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &blocked_before_);
}

SignalsBlocked::~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &blocked_before_, nullptr); }

Uninterrupted::Uninterrupted() {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
  sigpending(&pending_before_);
}

Uninterrupted::~Uninterrupted() {
  sigset_t pending;
  sigpending(&pending);
  for (const int number : {SIGPIPE, SIGXFSZ}) {
    if (sigismember(&pending, number) != 1 || sigismember(&pending_before_, number) == 1) continue;
    sigset_t ours;
    sigemptyset(&ours);
    sigaddset(&ours, number);
    const timespec now{};
    sigtimedwait(&ours, nullptr, &now);
  }
  pthread_setcancelstate(cancel_state_, nullptr);
}

}  // namespace perftrack::os
