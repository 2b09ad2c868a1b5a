// Scopes that keep the library's work from disturbing the program that it lives in.
#ifndef PERFTRACK_OS_GUARDS_HPP_
#define PERFTRACK_OS_GUARDS_HPP_

#include <perftrack/detail/attributes.h>

#include <cerrno>
#include <csignal>

extern "C" {
__attribute__((weak, visibility("default"))) void AnnotateIgnoreWritesBegin(const char* file,
                                                                            int line);
__attribute__((weak, visibility("default"))) void AnnotateIgnoreWritesEnd(const char* file,
                                                                          int line);
}

namespace perftrack::os {

class Guard {
 public:
  Guard() = default;
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
};

class KeepErrno : Guard {
 public:
  ~KeepErrno() { errno = saved_; }

 private:
  int saved_ = errno;
};

// No signal handler runs, unless the thread itself faults: a blocked fault would kill the process.
class SignalsBlocked : Guard {
 public:
  SignalsBlocked();
  ~SignalsBlocked();

 private:
  sigset_t blocked_before_;
};

// Like SignalsBlocked, but the thread also cannot be cancelled, and a write that meets a closed
// pipe or the file size limit fails without killing the process.
class Uninterrupted : SignalsBlocked {
 public:
  Uninterrupted();
  ~Uninterrupted();

 private:
  sigset_t pending_before_;
  int cancel_state_ = 0;
};

// In a program under ThreadSanitizer, a library built without it has its memcpy calls seen but not
// the atomics that order them. This hides both.
class Unsanitized : Guard {
 public:
  Unsanitized() { Annotate(AnnotateIgnoreWritesBegin); }
  ~Unsanitized() { Annotate(AnnotateIgnoreWritesEnd); }

 private:
  static void Annotate([[maybe_unused]] void (*annotation)(const char*, int)) {
#ifndef PERFTRACK_TSAN_
    if (annotation != nullptr) annotation("", 0);
#endif
  }
};

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_GUARDS_HPP_
