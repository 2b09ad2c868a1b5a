// Memory, threads, snapshots, and what it costs to compile and start a program.
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <latch>
#include <thread>

#include "tests/benchmarks/harness.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::bench {
namespace {

double ResidentBytes() {
  std::ifstream in("/proc/self/smaps_rollup");
  std::string word;
  while (in >> word && word != "Rss:") continue;
  double kibibytes = 0;
  in >> kibibytes;
  return kibibytes * 1024;
}

void NoteTenKeys() {
  for (int i = 0; i < 8; ++i) PERFTRACK_NOTE_EVENT("bench", "key ", i);
  PERFTRACK_NOTE_EVENT("bench", "first constant");
  PERFTRACK_NOTE_EVENT("bench", "second constant");
}

// The most at any size from 100,000 keys up, since tables grow in steps.
double BytesPerKey() {
  const Keys keys({1'200'000});
  NoteTenKeys();
  const double before = ResidentBytes();
  double text = 0;
  double most = 0;
  std::size_t count = 0;
  for (const std::string& key : keys.all()) {
    PERFTRACK_NOTE_EVENT("bench", key);
    text += static_cast<double>(key.size());
    if (++count % 10'000 == 0 && count >= 100'000) {
      most = std::max(most, (ResidentBytes() - before - text) / static_cast<double>(count));
    }
  }
  Require(TakeSnapshot().size() == count + 10);
  return most;
}

double BytesPerThread() {
  constexpr int kThreads = 200;
  NoteTenKeys();
  std::latch started(kThreads + 1), go(1), noted(kThreads + 1), stop(1);
  std::vector<std::jthread> threads(kThreads);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      started.count_down();
      go.wait();
      NoteTenKeys();
      noted.count_down();
      stop.wait();
    });
  }
  started.arrive_and_wait();
  const double before = ResidentBytes();
  go.count_down();
  noted.arrive_and_wait();
  const double grown = ResidentBytes() - before;
  stop.count_down();
  Require(TakeSnapshot().Total("bench") == 10 * (kThreads + 1));
  return grown / kThreads;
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

template <class Work>
double Fastest(int runs, Work work) {
  double best = Nanoseconds(work);
  while (--runs > 0) best = std::min(best, Nanoseconds(work));
  return best;
}

double DumpNs(std::size_t count) {
  const Keys keys({count});
  std::uint64_t rank = 0;
  for (const std::string& key : keys.all()) PERFTRACK_NOTE_EVENTS("bench", 1 + count / ++rank, key);
  Require(TakeSnapshot().size() == count);
  std::ofstream out("/dev/null");
  return Fastest(5, [&] { DumpStats(out); });
}

double CompileNs(const std::string& header, const std::string& flags) {
  const test::TempDir dir;
  test::WriteFile(dir / "unit.cpp", "#include <" + header + ">\n");
  return Fastest(
      7, [&] { Require(dir.Shell(COMPILER " -std=c++20 -c unit.cpp " + flags).status == 0); });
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
  AddFigure("key-memory/perftrack", BytesPerKey);
  AddFigure("thread-memory/perftrack", BytesPerThread);
  AddFigure("churn-memory/perftrack", BytesAfterShortThreads);
  AddFigure("churn/plain", [] { return NsPerThread([] {}); });
  AddFigure("churn/perftrack", [] { return NsPerThread(NoteTenKeys); });
  AddFigure("dump-100k/perftrack", [] { return DumpNs(100'000); });
  AddFigure("dump-million/perftrack", [] { return DumpNs(1'000'000); });
  AddFigure("include/perftrack", [] {
    return CompileNs("perftrack/note.hpp", "-I" + test::Quote(SOURCE_DIR "/include"));
  });
#ifdef HAVE_LLVM
  AddFigure("include/llvm", [] { return CompileNs("llvm/ADT/Statistic.h", "-I" HAVE_LLVM); });
#endif
  for (const std::string language : {"c", "cpp"}) {
    AddFigure("start/" + language, [=] {
      return StartNs(BUILD_DIR "/bin/linked_" + language) -
             StartNs(BUILD_DIR "/bin/empty_" + language);
    });
  }
});

}  // namespace
}  // namespace perftrack::bench
