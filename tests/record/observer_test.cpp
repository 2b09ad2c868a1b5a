// Sampled scopes. The tests take the observer's looks themselves, so no real time enters.
#include <csetjmp>
#include <latch>
#include <random>
#include <thread>

#include "tests/record/fixtures.hpp"
#include "tests/record/task.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::test {
namespace {

void Look(std::uint64_t ns) { perftrack_private_observe(ns, 0); }

std::string Sampled(std::string_view key) { return Figures(key, Kind::kSampled); }

double MarginOf(const Record& scope) {
  return 1.96 * std::sqrt(static_cast<double>(scope.measures->variance));
}

void Odd(int depth);
void Even(int depth) {
  PERFTRACK_SAMPLE_SCOPE("t", "even");
  Look(1);
  if (depth > 0) Odd(depth - 1);
}
void Odd(int depth) {
  PERFTRACK_SAMPLE_SCOPE("t", "odd");
  if (depth > 0) Even(depth - 1);
  Look(10);
}

const char* const kOpcodes[] = {"add", "call", "new", "return"};

void Interpret(int depth) {
  PERFTRACK_SAMPLE_SCOPE("t", "run");
  Look(1);
  PERFTRACK_SAMPLE_INDEXED("t", 0, kOpcodes);
  Look(10);
  PERFTRACK_SAMPLE_INDEXED("t", 1, kOpcodes);
  if (depth > 0) Interpret(depth - 1);
  Look(100);
  PERFTRACK_SAMPLE_INDEXED("t", 3, kOpcodes);
}

Task Wait(const char* key) {
  PERFTRACK_SAMPLE_SCOPE("t", key);
  Look(1);
  co_await std::suspend_always{};
}

std::jmp_buf* recovery;

[[gnu::noinline]] void Raise() {
  PERFTRACK_SAMPLE_SCOPE("t", "raise");
  std::longjmp(*recovery, 1);
}

void ProtectedCall(bool fails);
[[gnu::noinline]] void Run(bool fails) {
  PERFTRACK_SAMPLE_SCOPE("t", "run");
  if (fails) Raise();
  ProtectedCall(true);
  Look(500);
}
[[gnu::noinline]] void ProtectedCall(bool fails) {
  PERFTRACK_SAMPLE_SCOPE("t", "protected");
  std::jmp_buf here;
  recovery = &here;
  if (setjmp(here) == 0) Run(fails);
  recovery = nullptr;
}

// Simulated work, on which an observer looks at random moments.
class Timeline {
 public:
  explicit Timeline(unsigned seed) : random_(seed) {}

  void Pass(std::uint64_t ns) {
    for (now_ += ns; next_ <= now_; next_ += gap_ = 500'000 + random_() % 1'000'000) Look(gap_);
  }
  std::uint64_t Draw(std::uint64_t bound) { return random_() % bound; }

 private:
  std::mt19937_64 random_;
  std::uint64_t now_ = 0;
  std::uint64_t gap_ = 500'000;
  std::uint64_t next_ = gap_;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(observer, Fresh)

BOOST_AUTO_TEST_CASE(ScopesGetTotalAndSelfTimeAndATree) {
  for (int i = 0; i < 3; ++i) {
    Look(1000);
    PERFTRACK_SAMPLE_SCOPE("t", "outer");
    Look(1);
    PERFTRACK_SAMPLE_SCOPE("t", "inner ", i % 2);
    Look(10);
  }
  BOOST_TEST(Sampled("outer") == "3 0 0 33 3");
  BOOST_TEST(Sampled("inner 0") == "2 0 0 20 20");
  BOOST_TEST(Tree(Kind::kSampled) == "outer=3 outer/inner 0=20 outer/inner 1=10 ");
  BOOST_TEST(Tree(Kind::kTimer) == "");
  BOOST_TEST(Notices() == "");
}

BOOST_AUTO_TEST_CASE(RecursionCountsItsTimeOnce) {
  Even(4);
  Look(1000);
  BOOST_TEST(Sampled("even") == "3 2 0 23 3");
  BOOST_TEST(Sampled("odd") == "2 1 0 22 20");
  BOOST_TEST(Tree(Kind::kSampled) == "even=1 even/odd=20 even/odd/even=2 ");
  BOOST_TEST(Notices() == "");
}

BOOST_AUTO_TEST_CASE(AnOpenScopeKeepsItsTimeThroughAReset) {
  PERFTRACK_SAMPLE_SCOPE("t", "open");
  Look(7);
  BOOST_TEST(Sampled("open") == "1 0 0 7 7 open");
  Reset();
  Look(5);
  BOOST_TEST(Sampled("open") == "0 0 0 5 5 open");
}

BOOST_AUTO_TEST_CASE(EachThreadHasItsOwnTime) {
  std::latch inside(3);
  std::latch looked(1);
  const auto work = [&] {
    PERFTRACK_SAMPLE_SCOPE("t", "worker");
    inside.count_down();
    looked.wait();
  };
  {
    const std::jthread first(work);
    const std::jthread second(work);
    inside.arrive_and_wait();
    Look(10);
    looked.count_down();
  }
  Look(100);
  BOOST_TEST(Sampled("worker") == "2 0 0 20 20");
}

BOOST_AUTO_TEST_CASE(AStepHasTheTimeUntilTheNextOrTheEndOfItsScope) {
  Interpret(2);
  Look(1000);
  BOOST_TEST(Sampled("call") == "3 0 0 300 300");
  BOOST_TEST(Sampled("return") == "3 0 0 0 0");
  BOOST_TEST(Sampled("run") == "3 2 0 333 3");
  BOOST_TEST(Tree(Kind::kSampled) == "run=3 run/add=30 run/call=300 ");
}

BOOST_AUTO_TEST_CASE(AScopeInsideAStepIsPartOfIt) {
  PERFTRACK_SAMPLE_SCOPE("t", "run");
  for (const int opcode : {2, 9}) {
    PERFTRACK_SAMPLE_INDEXED("t", opcode, kOpcodes);
    {
      PERFTRACK_SAMPLE_SCOPE("t", "collect");
      Look(10);
    }
    Look(1);
  }
  BOOST_TEST(Sampled("new") == "1 0 0 11 1");
  BOOST_TEST(Sampled("9") == "1 0 0 11 1");
  BOOST_TEST(Sampled("collect") == "2 0 0 20 20");
}

BOOST_AUTO_TEST_CASE(StepsWithNoScopeAroundThemOnlyCount) {
  for (int i = 0; i < 2; ++i) PERFTRACK_SAMPLE_INDEXED("t", 0, kOpcodes);
  Look(10);
  BOOST_TEST(Sampled("add") == "2 0 0 0 0");
  BOOST_TEST(Contains(Notices(), "no PERFTRACK_SAMPLE_SCOPE around them"));
}

BOOST_AUTO_TEST_CASE(ScopesThatOverlapShareTheirThreadsTimeAndLeaveNoMark) {
  std::mt19937 random(3);
  std::vector<Task> waiting;
  constexpr int kTasks = 1000;
  for (int i = 0; i < kTasks || !waiting.empty(); ++i) {
    if (i < kTasks) waiting.push_back(Wait(kOpcodes[random() % 4]));
    if (i < kTasks && random() % 3 == 0) continue;
    std::swap(waiting[random() % waiting.size()], waiting.back());
    if (i % 50 == 0) {
      std::thread([&] { waiting.back().handle.resume(); }).join();
    } else {
      waiting.back().handle.resume();
    }
    waiting.pop_back();
  }
  Look(1'000'000);
  const Snapshot snapshot = TakeSnapshot();
  Int128 self_ns = 0;
  for (const Record& scope : snapshot) {
    BOOST_TEST((scope.measures->estimate_ns <= kTasks && scope.measures->open == 0));
    self_ns += scope.measures->self_ns;
  }
  BOOST_TEST((self_ns == kTasks && snapshot.Total("t") == kTasks));
  BOOST_TEST(Contains(Notices(), "ended out of turn"));
}

BOOST_AUTO_TEST_CASE(AKeyHasTheTimeUntilItsLastTaskEnds) {
  std::vector<Task> tasks(10);
  for (Task& task : tasks) task = Wait("task");
  for (const Task& task : tasks) {
    Look(50);
    task.handle.resume();
  }
  Look(1000);
  BOOST_TEST(Sampled("task") == "10 0 0 510 510");
}

BOOST_AUTO_TEST_CASE(TheEndOfANestedProtectedCallClearsWhatWasSkipped) {
  ProtectedCall(false);
  BOOST_TEST(Sampled("raise") == "1 0 0 0 0");
  BOOST_TEST(Sampled("run") == "2 1 0 500 500");
}

BOOST_AUTO_TEST_CASE(AStepGetsNoTimeWhileTrackingIsOff) {
  PERFTRACK_SAMPLE_SCOPE("t", "run");
  PERFTRACK_SAMPLE_INDEXED("t", 0, kOpcodes);
  Look(1);
  SetTracking(false);
  Look(100);
  BOOST_TEST(Sampled("add").starts_with("1 0 0 1 1"));
}

BOOST_AUTO_TEST_CASE(TheMarginHoldsTheTruthForCommonRareAndUnseenWork) {
  constexpr int kTrials = 100;
  std::map<std::string, int> held;
  double widest_common = 0;
  for (unsigned trial = 0; trial < kTrials; ++trial) {
    Reset();
    Timeline timeline(trial);
    std::map<std::string, double> truth;
    const auto work = [&](const char* key, std::uint64_t ns) {
      PERFTRACK_SAMPLE_SCOPE("t", key);
      truth[key] += static_cast<double>(ns);
      timeline.Pass(ns);
    };
    for (int i = 0; i < 5000; ++i) {
      work("common", timeline.Draw(200'000));
      work("rare slow", i % 1000 == 500 ? 20'000'000 : 10);
      work("tiny", 200);
      timeline.Pass(80'000);
    }
    const Snapshot snapshot = TakeSnapshot();
    for (const Record& scope : snapshot) {
      const std::string key(scope.key);
      held[key] += std::abs(scope.Seconds() * 1e9 - truth[key]) <= MarginOf(scope) ? 1 : 0;
      if (key == "common") widest_common = std::max(widest_common, MarginOf(scope) / truth[key]);
    }
  }
  BOOST_TEST(held.size() == 3U);
  for (const auto& [key, times] : held) BOOST_TEST(times >= 90, key << " held " << times);
  BOOST_TEST(widest_common < 0.08 + 0.025);  // For chance, and for disturbance.
}

BOOST_AUTO_TEST_CASE(ALateLookWidensTheMarginByAsMuch) {
  {
    PERFTRACK_SAMPLE_SCOPE("t", "k");
    for (int i = 0; i < 1000; ++i) perftrack_private_observe(1'000'000, 500'000);
  }
  BOOST_TEST(MarginOf(TakeSnapshot().Find("t", "k", Kind::kSampled)) > 500e6);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
