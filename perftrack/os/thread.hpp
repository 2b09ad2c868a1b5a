// Facts about threads and their stacks, and ways to wait. Nothing here allocates.
#ifndef PERFTRACK_OS_THREAD_HPP_
#define PERFTRACK_OS_THREAD_HPP_

#include <sys/types.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

namespace perftrack::os {

struct StackRange {
  bool Holds(std::uintptr_t address) const { return address - low < high - low; }

  std::uintptr_t low;
  std::uintptr_t high;
};

// Tells OwnStack which thread the process began with. Call it as early as possible.
void RememberMainThread();

// The stack that this thread was started with. It may be running on another, such as a fiber's.
// Unless it is the main thread, its high end is pthread_self().
StackRange OwnStack();

// Whether this is a signal handler on a stack of its own.
bool IsOnSignalStack();

// Whether the calls that led here reach up to `address`, so that it is on the current stack.
bool CallersReach(std::uintptr_t address);

// Whether two return addresses are in one function.
bool IsSameFunction(void* a, void* b);

// The name that a thread of this process has now, padded with zero bytes. Unset if it has ended.
std::optional<std::array<char, 16>> ThreadName(pid_t thread);

// Whether a thread of this process, known by its gettid(), has ended.
bool HasEnded(pid_t thread);

// Whether main has called pthread_exit, and the caller is the only thread left. Without /proc to
// tell, the answer is `main_has_ended`.
bool IsLastThread(bool main_has_ended);

// Asks that this thread be woken on time, even where it shares its core with a busy one.
void AskToWakeOnTime();

// Returns after `ns`, or sooner if `word` is not `expected` or Wake is called.
void Wait(std::atomic<std::uint32_t>& word, std::uint32_t expected, std::uint64_t ns);
void Wake(std::atomic<std::uint32_t>& word);

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_THREAD_HPP_
