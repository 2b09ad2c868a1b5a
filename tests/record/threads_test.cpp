#include <csignal>
#include <latch>
#include <set>
#include <thread>

#include "tests/record/fixtures.hpp"

namespace perftrack::test {
namespace {

constexpr std::uint64_t kRounds = 500;
const char* const kNames[] = {"even", "odd"};

void RecordEverything(std::uint64_t seed) {
  for (std::uint64_t i = 0; i < kRounds; ++i) {
    PERFTRACK_TIME_SCOPE("churn.timers", "outer");
    PERFTRACK_TIME_SCOPE("churn.timers", "inner", i % 3);
    PERFTRACK_SAMPLE_SCOPE("churn.sampled", "k");
    PERFTRACK_NOTE_EVENT("churn", "constant");
    PERFTRACK_NOTE_EVENT("churn", "key ", (seed * 131 + i) % 3000);
    PERFTRACK_NOTE_INDEXED("churn.indexed", i % 2, kNames);
    PERFTRACK_NOTE_VALUE("churn.values", static_cast<std::int64_t>(i * i) - 1000, "k");
    PERFTRACK_VM_STEP("op", "f", "file", 1);
  }
}

bool IsSane(const Record& record) {
  if (record.kind == Kind::kEvent) return true;
  const Distribution& values = record.measures->values;
  if (record.kind == Kind::kValue) return values.count() == record.count && values.min() >= -1000;
  return values.min() >= 0 && record.measures->self_ns >= 0 && TotalNs(record) >= 0;
}

// Runs `read` over and over while 200 threads come and go, and one stays.
template <class Read>
void Churn(Read read) {
  std::latch recorded(1);
  std::latch finished(1);
  std::thread stays([&] {
    RecordEverything(0);
    recorded.count_down();
    finished.wait();
  });
  std::atomic<bool> done = false;
  std::thread starter([&] {
    for (std::uint64_t wave = 0; wave < 50; ++wave) {
      std::vector<std::jthread> threads;
      threads.reserve(4);
      for (std::uint64_t i = 0; i < 4; ++i) threads.emplace_back(RecordEverything, wave * 4 + i);
    }
    recorded.wait();
    done = true;
  });
  while (!done) read(false);
  starter.join();
  read(true);
  finished.count_down();
  stays.join();
}

constexpr std::uint64_t kAllRounds = 201 * kRounds;

}  // namespace

BOOST_FIXTURE_TEST_SUITE(threads, Fresh)

BOOST_AUTO_TEST_CASE(TotalsAreExactUnderChurnAndSnapshots) {
  std::uint64_t last = 0;
  Churn([&](bool done) {
    const Snapshot snapshot = TakeSnapshot();
    BOOST_TEST(std::all_of(snapshot.begin(), snapshot.end(), IsSane));
    BOOST_TEST(snapshot.Total("churn") >= last);
    last = snapshot.Total("churn");
    if (!done) return;
    BOOST_TEST(snapshot.Count("churn", "constant") == kAllRounds);
    BOOST_TEST(snapshot.Total("churn") == 2 * kAllRounds);
    BOOST_TEST(snapshot.Count("churn.indexed", "odd") == kAllRounds / 2);
    BOOST_TEST(snapshot.Total("churn.values") == kAllRounds);
    BOOST_TEST(snapshot.Total("churn.sampled") == kAllRounds);
    BOOST_TEST(snapshot.Find("churn.timers", "outer", Kind::kTimer).measures->values.count() ==
               kAllRounds);
  });
}

BOOST_AUTO_TEST_CASE(ResetsLoseNothing) {
  const Watch watch;
  Churn([&](bool) {
    const Snapshot snapshot = TakeSnapshot();
    BOOST_TEST(std::all_of(snapshot.begin(), snapshot.end(), IsSane));
    Reset();
  });
  BOOST_TEST(watch.Total("churn") == 2 * kAllRounds);
  BOOST_TEST(watch.Total("churn.values") == kAllRounds);
  BOOST_TEST(watch.Total("churn.timers") == 2 * kAllRounds);
  BOOST_TEST(TakeSnapshot().empty());
  std::thread(RecordEverything, 0).join();
  BOOST_TEST(TakeSnapshot().Total("churn") == 2 * kRounds);
}

BOOST_AUTO_TEST_CASE(ValuesAfterARacingResetAreAllKept) {
  for (std::int64_t round = 0; round < 50; ++round) {
    std::atomic<bool> reset = false;
    std::thread resetter([&] {
      Reset();
      reset = true;
    });
    const auto note = [](std::int64_t value) { PERFTRACK_NOTE_VALUE("racing", value, "k"); };
    // Each new maximum comes twice, so the writer keeps widening the range that the reset clears.
    for (std::int64_t value = 0; !reset; ++value) note(value == 0 ? 1 : 100 + value / 2);
    resetter.join();
    const std::uint64_t before = TakeSnapshot().Total("racing");
    note(1);
    BOOST_REQUIRE_EQUAL(TakeSnapshot().Total("racing"), before + 1);
  }
}

BOOST_AUTO_TEST_CASE(ThreadDestructorsMayRecord) {
  struct Local {
    ~Local() { PERFTRACK_NOTE_EVENT("exit", "thread_local"); }
  };
  static pthread_key_t key;
  PERFTRACK_NOTE_EVENT("exit", "before the key is made");
  pthread_key_create(&key, [](void*) { PERFTRACK_NOTE_EVENT("exit", "pthread key"); });
  for (int i = 0; i < 20; ++i) {
    std::thread([i] {
      [[maybe_unused]] thread_local Local local;
      pthread_setspecific(key, &key);
      if (i % 2 == 0) PERFTRACK_NOTE_EVENT("exit", "body");
    }).join();
  }
  ExpectCounts(
      "exit",
      {{"before the key is made", 1}, {"body", 10}, {"pthread key", 20}, {"thread_local", 20}});
}

// ThreadSanitizer has let go of a thread by the last round of its destructors.
#ifndef PERFTRACK_TSAN_
BOOST_AUTO_TEST_CASE(ShardsTakenAfterTheLastDestructorAreReused) {
  static pthread_key_t key;
  static std::set<const void*> shards;
  PERFTRACK_NOTE_EVENT("late", "before the key is made");
  pthread_key_create(&key, [](void*) {
    PERFTRACK_NOTE_EVENT("late", "k");
    shards.insert(perftrack_this_thread());
    pthread_setspecific(key, &key);
  });
  for (int i = 0; i < 500; ++i) std::thread([] { pthread_setspecific(key, &key); }).join();
  BOOST_TEST(TakeSnapshot().Count("late", "k") == 500U * PTHREAD_DESTRUCTOR_ITERATIONS);
  BOOST_TEST(shards.size() < 100U);
}
#endif

BOOST_AUTO_TEST_CASE(SignalHandlersMayRecord) {
  static std::atomic<std::uint64_t> handled = 0;
  const auto old = std::signal(SIGUSR1, [](int) {
    PERFTRACK_TIME_SCOPE("signal.timers", "handler");
    PERFTRACK_NOTE_EVENT("signal", "key ", handled++);
  });
  std::atomic<bool> done = false;
  std::thread sender([&, target = pthread_self()] {
    while (!done) {
      pthread_kill(target, SIGUSR1);
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
  });
  std::uint64_t noted = 0;
  for (; noted < 20'000 || handled < 200; ++noted) {
    PERFTRACK_TIME_SCOPE("signal.timers", "loop");
    PERFTRACK_NOTE_EVENT("interrupted", "key ", noted % 50'000);
  }
  done = true;
  sender.join();
  std::signal(SIGUSR1, SIG_IGN);
  std::signal(SIGUSR1, old);
  const Snapshot snapshot = TakeSnapshot();
  BOOST_TEST(snapshot.Total("interrupted") == noted);
  BOOST_TEST(snapshot.Total("signal") == handled);
  BOOST_TEST(snapshot.Total("signal.timers") == noted + handled);
  BOOST_TEST(snapshot.Find("signal.timers", "handler", Kind::kTimer).measures->values.count() ==
             handled);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
