// server STEP...: does what servers do, one step after another. See `steps`.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <map>
#include <perftrack/perftrack.hpp>

namespace {

constexpr uid_t kNobody = 65534;

char** next_word = nullptr;

void Require(bool done) {
  if (!done) _exit(9);
}

int Number() { return std::atoi(*next_word++); }

void Record() {
  for (int key = Number(); key-- > 0;) PERFTRACK_NOTE_EVENT("requests", key);
}

// Each child takes the remaining steps. Up to four run at once.
void ForkWorkers() {
  int running = 0;
  const auto reap = [&](int most) {
    for (int status = 0; running > most; --running) Require(wait(&status) > 0 && status == 0);
  };
  for (int left = Number(); left > 0; --left, ++running) {
    reap(3);
    if (fork() == 0) return;
  }
  reap(0);
  std::exit(0);
}

// The child goes on once the parent has exited.
void Detach() {
  const pid_t parent = getpid();
  if (fork() != 0) std::exit(0);
  while (getppid() == parent) usleep(1000);
}

// Every descriptor but the standard ones now leads to the file "own".
void ReuseDescriptors() {
  const int own = open("own", O_RDWR | O_CREAT, 0600);
  for (int descriptor = 3; descriptor < 100; ++descriptor) Require(dup2(own, descriptor) >= 0);
}

// With a limit of 3, no file can be opened, even by root.
void LimitDescriptors(rlim_t most) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = most;
  Require(setrlimit(RLIMIT_NOFILE, &limit) == 0);
}

// The stack has a guard below it, and the room that the limits promise beyond the kernel's frame.
void RecordInHandler() {
  constexpr std::size_t kGuard = 1 << 16;
  constexpr std::size_t kPromised = 4096;
  static char* frame_end = nullptr;
  auto* memory = static_cast<char*>(
      mmap(nullptr, 2 * kGuard, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  Require(mprotect(memory, kGuard, PROT_NONE) == 0);
  const auto raise_on = [&](std::size_t size, void (*handler)(int)) {
    const stack_t stack{.ss_sp = memory + kGuard, .ss_flags = 0, .ss_size = size};
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = SA_ONSTACK;
    Require(sigaltstack(&stack, nullptr) == 0 && sigaction(SIGUSR1, &action, nullptr) == 0);
    raise(SIGUSR1);
  };
  raise_on(kGuard, [](int) { frame_end = static_cast<char*>(__builtin_frame_address(0)); });
  const auto frame = static_cast<std::size_t>(memory + 2 * kGuard - frame_end);
  // Sanitizers enlarge each frame.
  const bool sanitized = dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") != nullptr;
  const std::size_t size = sanitized ? kGuard : frame + kPromised;
  raise_on(size, [](int) { PERFTRACK_NOTE_EVENT("requests", "signal"); });
}

void ExecInTimer() {
  PERFTRACK_TIME_SCOPE("t", "launcher");
  usleep(10'000);
  execvp(*next_word, next_word);
}

const std::map<std::string_view, std::function<void()>> steps = {
    {"record", Record},
    {"workers", ForkWorkers},
    {"detach", Detach},
    {"drop", [] { Require(setgid(kNobody) == 0 && setuid(kNobody) == 0); }},
    {"jail", [] { Require(chroot(*next_word++) == 0 && chdir("/") == 0); }},
    {"reuse", ReuseDescriptors},
    {"use-up", [] { LimitDescriptors(3); }},
    {"free-up", [] { LimitDescriptors(100); }},
    {"handler", RecordInHandler},
    {"exec", [] { execvp(*next_word, next_word); }},
    {"exec-in-timer", ExecInTimer},
    {"await",
     [] {
       for (const char* file = *next_word++; access(file, F_OK) != 0;) usleep(1000);
     }},
    {"_exit", [] { _exit(0); }},
};

}  // namespace

int main(int, char** words) {
  for (next_word = words + 1; *next_word != nullptr;) steps.at (*next_word++)();
}
