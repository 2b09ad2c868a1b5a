// Memory, threads, snapshots, and what it costs to start a program.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <latch>
#include <random>
#include <semaphore>
#include <thread>

#include "tests/benchmarks/harness.hpp"

namespace perftrack::bench {
namespace {

// A figure in kibibytes, from one of the kernel's files about this process.
double ProcessBytes(const char* file, std::string_view label) {
  std::ifstream in(file);
  std::string word;
  while (in >> word && word != label) continue;
  double kibibytes = 0;
  in >> kibibytes;
  Require(kibibytes > 0);
  return kibibytes * 1024;
}

double ResidentBytes() { return ProcessBytes("/proc/self/smaps_rollup", "Rss:"); }
double AddressSpaceBytes() { return ProcessBytes("/proc/self/status", "VmSize:"); }

void NoteTenKeys() {
  for (int i = 0; i < 8; ++i) PERFTRACK_NOTE_EVENT("bench", "key ", i);
  PERFTRACK_NOTE_EVENT("bench", "first constant");
  PERFTRACK_NOTE_EVENT("bench", "second constant");
}

// Beyond its text. It is the most at any size from a tenth of `count` up, as tables grow in steps.
template <class RecordKey>
double BytesPerKey(std::size_t count, std::uint64_t records_per_key, RecordKey record) {
  const Keys keys({count});
  // What the first of each kind sets up is not a key's.
  NoteTenKeys();
  record(std::string("first"));
  const double before = ResidentBytes();
  double text = 0;
  double most = 0;
  std::size_t done = 0;
  for (const std::string& key : keys.all()) {
    record(key);
    text += static_cast<double>(key.size());
    if (++done % (count / 100) == 0 && done >= count / 10) {
      most = std::max(most, (ResidentBytes() - before - text) / static_cast<double>(done));
    }
  }
  const Snapshot snapshot = TakeSnapshot();
  Require(snapshot.records("keys").size() == count + 1);
  Require(snapshot.Total("keys") == (count + 1) * records_per_key);
  return most;
}

void AddKeyMemory() {
  using Key = const std::string&;
  AddFigure("event-memory/perftrack", [] {
    return BytesPerKey(1'000'000, 1, [](Key key) { PERFTRACK_NOTE_EVENT("keys", key); });
  });
  AddFigure("timer-memory/perftrack", [] {
    return BytesPerKey(300'000, 1, [](Key key) { PERFTRACK_TIME_SCOPE("keys", key); });
  });
  AddFigure("value-memory/perftrack", [] {
    std::mt19937_64 random(1);
    std::lognormal_distribution<double> latency(11, 1.5);
    return BytesPerKey(100'000, 100, [&](Key key) {
      for (int i = 0; i < 100; ++i) {
        PERFTRACK_NOTE_VALUE("keys", static_cast<std::int64_t>(latency(random)), key);
      }
    });
  });
}

// The growth of `bytes` for each live thread that does `work`, which records ten times.
double BytesPerThread(double (*bytes)(), void (*work)()) {
  constexpr int kThreads = 200;
  work();
  std::latch started(kThreads + 1), go(1), noted(kThreads + 1), stop(1);
  std::vector<std::jthread> threads(kThreads);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      // A thread's first allocation reserves an arena, which is not perftrack's doing.
      benchmark::DoNotOptimize(std::make_unique<int>().get());
      started.count_down();
      go.wait();
      work();
      noted.count_down();
      stop.wait();
    });
  }
  started.arrive_and_wait();
  const double before = bytes();
  go.count_down();
  noted.arrive_and_wait();
  const double grown = bytes() - before;
  stop.count_down();
  Require(TakeSnapshot().Total("bench") == 10 * (kThreads + 1));
  return grown / kThreads;
}

void TimeTenKeys() {
  for (int i = 0; i < 10; ++i) {
    PERFTRACK_TIME_SCOPE("bench", "key ", i);
  }
}

// Live threads that all time the same keys, which would need gigabytes if nothing limited them.
double BytesOfAllRecording() {
  constexpr int kMostThreads = 40;
  constexpr int kKeys = 200'000;
  constexpr double kClearlyUnlimited = 1.25 * (1 << 30);
  const double before = ResidentBytes();
  double grown = 0;
  std::binary_semaphore done(0);
  std::latch stop(1);
  std::vector<std::jthread> threads;
  while (threads.size() < kMostThreads && grown < kClearlyUnlimited) {
    threads.emplace_back([&] {
      for (int i = 0; i < kKeys; ++i) {
        PERFTRACK_TIME_SCOPE("bench", "request ", i);
      }
      done.release();
      stop.wait();
    });
    done.acquire();
    grown = ResidentBytes() - before;
  }
  stop.count_down();
  Require(TakeSnapshot().Total("bench") == kKeys * threads.size());
  return grown;
}

constexpr int kShortThreads = 10'000;

double NsPerThread(void (*body)()) {
  return Nanoseconds([&] {
           for (int i = 0; i < kShortThreads; ++i) std::thread(body).join();
         }) /
         kShortThreads;
}

double BytesAfterShortThreads() {
  std::thread(NoteTenKeys).join();
  const double before = ResidentBytes();
  NsPerThread(NoteTenKeys);
  const double grown = ResidentBytes() - before;
  Require(TakeSnapshot().Total("bench") == 10 * (kShortThreads + 1));
  return grown / kShortThreads;
}

double DumpNs(std::size_t count) {
  const Keys keys({count});
  std::uint64_t rank = 0;
  for (const std::string& key : keys.all()) PERFTRACK_NOTE_EVENTS("bench", 1 + count / ++rank, key);
  Require(TakeSnapshot().size() == count);
  std::ofstream out("/dev/null");
  return Fastest(5, [&] { DumpStats(out); });
}

// The watch begins when the keys are all there, so it has them to remember.
void AddWatch() {
  constexpr int kKeys = 500'000;
  const auto fill = [] {
    for (int i = 0; i < kKeys; ++i) PERFTRACK_NOTE_EVENT("bench", "key ", i);
  };
  AddFigure("watch/snapshot", [=] {
    fill();
    return Fastest(5, [] { Require(TakeSnapshot().size() == kKeys); });
  });
  AddFigure("watch/count", [=] {
    fill();
    const Watch watch;
    fill();
    return Fastest(5, [&] { Require(watch.Count("bench", "key 250000") == 1); });
  });
}

double StartNs(std::string program) {
  char* const arguments[] = {program.data(), nullptr};
  return Fastest(300, [&] {
    pid_t child = 0;
    int status = 1;
    if (posix_spawn(&child, arguments[0], nullptr, nullptr, arguments, environ) == 0)
      waitpid(child, &status, 0);
    Require(status == 0);
  });
}

const Registration kFootprint([] {
  AddKeyMemory();
  AddFigure("thread-memory/perftrack", [] { return BytesPerThread(ResidentBytes, NoteTenKeys); });
  AddFigure("thread-space/perftrack",
            [] { return BytesPerThread(AddressSpaceBytes, TimeTenKeys); });
  AddFigure("all-memory/perftrack", BytesOfAllRecording);
  AddFigure("churn-memory/perftrack", BytesAfterShortThreads);
  AddFigure("churn/plain", [] { return NsPerThread([] {}); });
  AddFigure("churn/perftrack", [] { return NsPerThread(NoteTenKeys); });
  AddFigure("dump-100k/perftrack", [] { return DumpNs(100'000); });
  AddFigure("dump-million/perftrack", [] { return DumpNs(1'000'000); });
  AddWatch();
  for (const std::string language : {"c", "cpp"}) {
    AddFigure("start/" + language, [=] {
      return StartNs(BUILD_DIR "/bin/linked_" + language) -
             StartNs(BUILD_DIR "/bin/empty_" + language);
    });
  }
});

}  // namespace
}  // namespace perftrack::bench
