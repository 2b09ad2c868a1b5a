// scenarios NAME [ARGUMENT]: things that a test cannot do in its own process.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <map>
#include <perftrack/perftrack.hpp>
#include <thread>

namespace {

using perftrack::TakeSnapshot;

const char* argument = "";

int Wait(pid_t child) {
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0 ? 0 : 1;
}

int Keys() {
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < std::atoi(argument); ++i) PERFTRACK_NOTE_EVENT("keys", i);
  }
  PERFTRACK_NOTE_EVENT("keys", "constant");
  std::cout << TakeSnapshot().Total("keys") << " in " << TakeSnapshot().size() << "\n";
  return 0;
}

int Everything() {
  perftrack::SetCost("c", std::chrono::microseconds(2));
  PERFTRACK_NOTE_EVENTS("c", 100, "before the reset");
  PERFTRACK_NOTE_VALUE("v", 1'000'000, "k");
  perftrack::Reset();
  for (int i = 0; i < 5; ++i) {
    PERFTRACK_TIME_SCOPE("t", "outer");
    PERFTRACK_TIME_SCOPE("t", "inner");
    PERFTRACK_SAMPLE_SCOPE("s", "k");
    PERFTRACK_NOTE_EVENT("c", "k");
    PERFTRACK_NOTE_VALUE("v", i * 100 - 100, "k");
    PERFTRACK_VM_SAMPLE(10, "op", "f", "file", i);
  }
  const std::string_view end = argument;
  if (end == "_exit") _exit(0);
  if (end == "abort") std::abort();
  if (end == "exec") execlp("true", "true", nullptr);
  return chdir("/");
}

int Fork() {
  PERFTRACK_TIME_SCOPE("t", "open at the fork");
  PERFTRACK_SAMPLE_SCOPE("s", "open at the fork");
  static const char* const kNames[] = {"k"};
  const auto note = [](int count) __attribute__((noinline)) {
    PERFTRACK_NOTE_EVENTS("c", count, "k");
    while (count-- > 0) PERFTRACK_NOTE_INDEXED("indexed", 0, kNames);
  };
  note(5);
  const pid_t child = fork();
  if (child != 0) return Wait(child);
  note(3);
  if (std::string_view(argument) == "_exit") _exit(0);
  return 0;
}

int ForkWhileBusy() {
  std::atomic<bool> done = false;
  std::atomic<bool> adding = false;
  std::jthread adder([&] {
    const auto add = [&](int i) {
      adding = true;
      for (int j = 0; j < 20; ++j) PERFTRACK_NOTE_EVENT("busy", i % 2000, ".", j);
    };
    // Starting a thread takes locks of AddressSanitizer's, which a forked child would wait for.
    const bool sanitized = dlsym(RTLD_DEFAULT, "__asan_init") != nullptr;
    for (int i = 0; !done; ++i) sanitized ? add(i) : std::thread(add, i).join();
  });
  while (!adding) std::this_thread::yield();
  int failures = 0;
  for (int i = 0; i < 100; ++i) {
    PERFTRACK_NOTE_EVENT("c", "k");
    const pid_t child = fork();
    if (child == 0) {
      PERFTRACK_NOTE_EVENT("c", "k");
      for (int j = 0; j < 500; ++j) PERFTRACK_NOTE_EVENT("busy", j, ".", 0);
      const perftrack::Snapshot snapshot = TakeSnapshot();
      if (i == 0) perftrack::DumpStats(std::cerr);
      _exit(snapshot.Total("c") == 1 && snapshot.Total("busy") == 500 ? 0 : 1);
    }
    failures += Wait(child);
  }
  done = true;
  return failures;
}

// Counts until it is killed. The file that `argument` names holds how many rounds have returned.
int UntilKilled() {
  void* page = mmap(nullptr, 8, PROT_WRITE, MAP_SHARED, open(argument, O_RDWR), 0);
  auto& returned = *static_cast<std::atomic<std::uint64_t>*>(page);
  for (std::uint64_t i = 0;; returned = ++i) {
    PERFTRACK_TIME_SCOPE("t", i % 7);
    PERFTRACK_NOTE_EVENT("constant", "k");
    PERFTRACK_NOTE_EVENT("growing", i / 4);
    PERFTRACK_NOTE_VALUE("v", static_cast<std::int64_t>(i % 1001) - 500, "k");
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string_view, int (*)()> scenarios{
      {"nothing", [] { return 0; }},      {"keys", Keys},
      {"everything", Everything},         {"fork", Fork},
      {"fork-while-busy", ForkWhileBusy}, {"until-killed", UntilKilled}};
  if (argc > 2) argument = argv[2];
  return scenarios.at(argv[1])();
}
