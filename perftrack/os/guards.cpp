#include "perftrack/os/guards.hpp"

#include <pthread.h>

#include <initializer_list>

namespace perftrack::os {

Uninterrupted::Uninterrupted() {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &blocked_before_);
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
  pthread_sigmask(SIG_SETMASK, &blocked_before_, nullptr);
  pthread_setcancelstate(cancel_state_, nullptr);
}

}  // namespace perftrack::os
