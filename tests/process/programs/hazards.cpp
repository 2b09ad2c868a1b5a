// hazards NAME [ARGUMENT]: recording where memory, threads or signals make it hard.
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <fstream>
#include <map>
#include <perftrack/perftrack.hpp>
#include <semaphore>
#include <thread>

namespace {

using perftrack::Snapshot;
using perftrack::TakeSnapshot;

const char* argument = "";

void PrintNotices(const Snapshot& snapshot) {
  for (const std::string& notice : snapshot.Notices()) std::cout << notice << "\n";
}

// From now on the system gives no more memory, until this is called again with false.
void RefuseMemory(bool refuse) {
  rlim_t pages = 0;
  if (refuse) std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{refuse ? pages * static_cast<rlim_t>(getpagesize()) : RLIM_INFINITY,
                     RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
}

int FillMemory() {
  const auto work = [] {
    for (int round = 0; round < 300; ++round) {
      for (int i = 0; i < 300; ++i) {
        PERFTRACK_TIME_SCOPE("timers", i);
        PERFTRACK_SAMPLE_SCOPE("sampled", i);
        PERFTRACK_NOTE_VALUE("values", std::int64_t{1} << round % 40, i);
        PERFTRACK_NOTE_EVENT("events", round, " ", i);
      }
    }
  };
  {
    const std::jthread first(work);
    const std::jthread second(work);
  }
  PERFTRACK_NOTE_EVENT("late", "constant");
  const Snapshot snapshot = TakeSnapshot();
  for (const char* category : {"timers", "sampled", "values", "events"})
    std::cout << snapshot.Total(category) << " ";
  std::cout << snapshot.Count("late", "constant") << "\n";
  PrintNotices(snapshot);
  return 0;
}

// The index doubles at each power of two, and here it cannot.
int RefuseAtEdge() {
  const int edge = std::atoi(argument);
  std::binary_semaphore start(0);
  std::thread second([&] {
    start.acquire();
    for (int i = edge - 8; i < edge + 8; ++i) PERFTRACK_NOTE_EVENTS("c", 1000, i);
  });
  const auto note = [](int from, int to) {
    for (int i = from; i < to; ++i) PERFTRACK_NOTE_EVENT("c", i);
  };
  note(0, edge - 8);
  RefuseMemory(true);
  note(edge - 8, edge + 8);
  RefuseMemory(false);
  start.release();
  second.join();
  const Snapshot snapshot = TakeSnapshot();
  const auto is_right = [&](const perftrack::Record& record) {
    if (record.key == "(other)") return record.count <= 16;
    return std::stoi(std::string(record.key)) < edge - 8
               ? record.count == 1
               : record.count == 1000 || record.count == 1001;
  };
  std::cout << snapshot.Total("c") - static_cast<unsigned>(edge) << " "
            << std::all_of(snapshot.begin(), snapshot.end(), is_right);
  return 0;
}

int Refuse() {
  if (std::string_view(argument) == "later") PERFTRACK_NOTE_EVENT("c", -1);
  RefuseMemory(true);
  for (int i = 0; i < 5000; ++i) PERFTRACK_NOTE_EVENT("c", i);
  RefuseMemory(false);
  std::cout << TakeSnapshot().Total("c") << "\n";
  PrintNotices(TakeSnapshot());
  return 0;
}

// Each thread's first record is in a handler that has very likely interrupted malloc.
int RecordInMalloc() {
  static thread_local volatile std::sig_atomic_t handled = 0;
  std::signal(SIGPROF, [](int) {
    PERFTRACK_TIME_SCOPE("handler", "timer");
    PERFTRACK_NOTE_EVENT("handler", typeid(std::map<int, long>));
    handled = 1;
  });
  for (int i = 0; i < 100; ++i) {
    std::atomic<bool> ready = false;
    std::jthread thread([&] {
      do {
        void* volatile memory = std::malloc(5000);
        std::free(memory);
        ready = true;
      } while (handled == 0);
    });
    while (!ready) std::this_thread::yield();
    pthread_kill(thread.native_handle(), SIGPROF);
  }
  std::cout << TakeSnapshot().Total("handler");
  return 0;
}

// Takes the keys that need no malloc before perftrack can.
void TakeKeys(int argc, char** argv, char**) {
  pthread_key_t key{};
  for (int i = 0; argc > 2 && std::strcmp(argv[2], "late-key") == 0 && i < 40; ++i)
    pthread_key_create(&key, nullptr);
}
[[gnu::section(".preinit_array"), gnu::used]] void (*const kTakeKeys)(int, char**,
                                                                      char**) = TakeKeys;

int ExitInSnapshot() {
  for (int i = 0; i < 20'000; ++i) PERFTRACK_NOTE_EVENT("c", i);
  std::signal(SIGALRM, [](int) { std::exit(0); });  // NOLINT(bugprone-signal-handler)
  ualarm(20'000, 0);
  while (true) TakeSnapshot();
}

int EndInsideTimers() {
  PERFTRACK_TIME_SCOPE("t", "main");
  PERFTRACK_TIME_SCOPE("t", "codegen");
  usleep(50'000);
  if (std::string_view(argument) == "kill") raise(SIGKILL);
  if (std::string_view(argument) == "wait") pause();
  std::exit(0);
}

int UseCategories() {
  static const char* const kNames[] = {"k"};
  for (int i = 0; i < 2; ++i) {
    PERFTRACK_NOTE_EVENT(perftrack::Categories::Binding, "k");
    PERFTRACK_NOTE_EVENT("GC", i);
    PERFTRACK_NOTE_INDEXED("Opcodes", 0, kNames);
    PERFTRACK_NOTE_VALUE("Sizes", 1, "k");
    PERFTRACK_TIME_SCOPE("Timers", "k");
    for (const std::string category : {"GC", "Other"}) PERFTRACK_NOTE_EVENT(category, "k");
  }
  const Snapshot snapshot = TakeSnapshot();
  for (const std::string_view category : snapshot.categories())
    std::cout << category << "=" << snapshot.Total(category) << " ";
  PrintNotices(snapshot);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string_view, int (*)()> scenarios{{"fill-memory", FillMemory},
                                                        {"refuse-at-edge", RefuseAtEdge},
                                                        {"refuse", Refuse},
                                                        {"record-in-malloc", RecordInMalloc},
                                                        {"exit-in-snapshot", ExitInSnapshot},
                                                        {"end-inside-timers", EndInsideTimers},
                                                        {"categories", UseCategories}};
  if (argc > 2) argument = argv[2];
  return scenarios.at(argv[1])();
}
