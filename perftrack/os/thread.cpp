#include "perftrack/os/thread.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <utility>

#include "perftrack/os/path.hpp"

namespace perftrack::os {
namespace {

constinit pthread_t main_thread{};

// The start of the mapping that holds `address`, or 0. pthread_getattr_np would call malloc.
std::uintptr_t MappingStart(std::uintptr_t address) {
  const int file = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  // Each line starts "LOW-HIGH ", in hex, and they rise.
  std::uintptr_t found = 0;
  std::uintptr_t low = 0;
  bool in_low = true;
  char bytes[1024];
  for (ssize_t size = 0; low <= address && (size = read(file, bytes, sizeof bytes)) > 0;) {
    for (const char* byte = bytes; byte != bytes + size && low <= address; ++byte) {
      if (*byte == '\n') {
        found = std::exchange(low, 0);
        in_low = true;
      } else if ((in_low = in_low && *byte != '-')) {
        low = low * 16 + static_cast<unsigned>(*byte <= '9' ? *byte - '0' : *byte - 'a' + 10);
      }
    }
  }
  close(file);
  return found;
}

}  // namespace

void RememberMainThread() {
  if (gettid() == getpid()) main_thread = pthread_self();
}

StackRange OwnStack() {
  constexpr std::uintptr_t kUsualSize = 8 << 20;
  if (main_thread != 0 ? pthread_self() == main_thread : gettid() == getpid()) {
    // The kernel puts these bytes above the first frame.
    const std::uintptr_t high = getauxval(AT_RANDOM);
    rlimit limit{kUsualSize, 0};
    getrlimit(RLIMIT_STACK, &limit);
    return {high - std::min<std::uintptr_t>(limit.rlim_cur, high / 64), high};
  }
  // The C library keeps a thread's descriptor at the top of its stack.
  const std::uintptr_t high = pthread_self();
  const std::uintptr_t low = MappingStart(high);
  return {low != 0 ? low : high - kUsualSize, high};
}

bool IsOnSignalStack() {
  stack_t stack{};
  return sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_ONSTACK) != 0;
}

bool CallersReach(std::uintptr_t address) {
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* sought) {
        auto& wanted = *static_cast<std::uintptr_t*>(sought);
        if (_Unwind_GetCFA(frame) <= wanted) return _URC_NO_REASON;
        wanted = 0;
        return _URC_NORMAL_STOP;
      },
      &address);
  return address == 0;
}

bool IsSameFunction(void* a, void* b) {
  return _Unwind_FindEnclosingFunction(a) == _Unwind_FindEnclosingFunction(b);
}

std::optional<std::array<char, 16>> ThreadName(pid_t thread) {
  std::array<char, 16> name{};
  if (thread == gettid())
    return prctl(PR_GET_NAME, name.data()) == 0 ? std::optional(name) : std::nullopt;
  std::array<char, 48> path{};
  Join(path, {"/proc/self/task/", fmt::format_int(thread).c_str(), "/comm"});
  const int file = open(path.data(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  const ssize_t size = read(file, name.data(), name.size());
  close(file);
  if (size <= 0) return std::nullopt;
  name[static_cast<std::size_t>(size) - 1] = '\0';  // It was a line break.
  return name;
}

bool HasEnded(pid_t thread) { return tgkill(getpid(), thread, 0) != 0 && errno == ESRCH; }

// It opens no file, which would take a descriptor that the program may be counting on.
bool IsLastThread(bool main_has_ended) {
  struct stat tasks {};
  if (stat("/proc/self/task", &tasks) != 0) return main_has_ended;
  // The folder has two links of its own, and main stays listed after it has ended.
  char byte = 0;
  return tasks.st_nlink <= 4 && readlink("/proc/self/exe", &byte, 1) < 0 && errno == ENOENT;
}

void AskToWakeOnTime() {
  prctl(PR_SET_TIMERSLACK, 1);
  // The first version of struct sched_attr. From Linux 6.12 on, a thread that asks for a short
  // slice takes the core as soon as it wakes.
  struct {
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t runtime, deadline, period;
  } attributes{};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0) return;
  attributes.runtime = 100'000;
  if (attributes.policy == SCHED_OTHER) syscall(SYS_sched_setattr, 0, &attributes, 0);
}

void Wait(std::atomic<std::uint32_t>& word, std::uint32_t expected, std::uint64_t ns) {
  const timespec time{static_cast<time_t>(ns / 1'000'000'000),
                      static_cast<long>(ns % 1'000'000'000)};
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, expected, &time, nullptr, 0);
}

void Wake(std::atomic<std::uint32_t>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, 0);
}

}  // namespace perftrack::os
