#include <sys/mman.h>

#include <random>
#include <sstream>
#include <thread>

#include "tests/record/fixtures.hpp"
#include "tests/support/shell.hpp"

static void Init() {
  PERFTRACK_PROFILE_FUNCTION();
  perftrack::test::InitInOtherModule();
}

namespace demo {

int Fib(int n) {
  PERFTRACK_PROFILE_FUNCTION();
  return n < 1 ? 1 : Fib(n - 1) + Fib(n - 2);
}

void Overloaded(int) { PERFTRACK_PROFILE_FUNCTION(); }
const char* Overloaded(double) {
  PERFTRACK_PROFILE_FUNCTION();
  return "";
}

template <class T>
std::map<T, int> Generic(const std::string&) {
  PERFTRACK_PROFILE_FUNCTION();
  return {};
}

struct Widget {
  bool operator<(int) const {
    PERFTRACK_PROFILE_FUNCTION();
    return true;
  }
};

}  // namespace demo

namespace perftrack::test {
namespace {

void Odd(int depth);
void Even(int depth) {
  PERFTRACK_TIME_SCOPE("t", "even");
  Work(1);
  if (depth > 0) Odd(depth - 1);
}
void Odd(int depth) {
  PERFTRACK_TIME_SCOPE("t", "odd");
  Work(10);
  if (depth > 0) Even(depth - 1);
}

void Direct(int depth) {
  PERFTRACK_TIME_SCOPE("t", "direct");
  Work(1);
  if (depth > 0) Direct(depth - 1);
}

constexpr std::size_t kLargeStack = std::size_t{256} << 20;

// Each of these stacks has the same top.
[[maybe_unused]] void OnStack(std::size_t size, void (*work)()) {
  static auto* const room =
      static_cast<char*>(mmap(nullptr, kLargeStack + (1 << 16), PROT_NONE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  char* const low = room + (1 << 16) + kLargeStack - size;
  BOOST_REQUIRE(mprotect(low, size, PROT_READ | PROT_WRITE) == 0);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, low, size);
  pthread_t thread;
  const auto run = [](void* function) -> void* {
    reinterpret_cast<void (*)()>(function)();
    return nullptr;
  };
  BOOST_REQUIRE(pthread_create(&thread, &attributes, run, reinterpret_cast<void*>(work)) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(timers, FakeClock)

BOOST_FIXTURE_TEST_CASE(RecursionIsCountedAndTimedOnce, Fresh) {
  for (int i = 0; i < 3; ++i) BOOST_TEST(demo::Fib(30) == 2178309);
  const Snapshot snapshot = TakeSnapshot();
  const Record fib = snapshot.Find("Functions", "demo::Fib(int)", Kind::kTimer);
  BOOST_TEST(fib.count == 13069851U);
  BOOST_TEST(fib.measures->recursive == 13069848U);
  BOOST_TEST(fib.measures->values.count() == 3U);
  BOOST_TEST((fib.measures->self_ns == fib.measures->values.sum()));
  BOOST_TEST(snapshot.call_tree().size() == 1U);
}

BOOST_AUTO_TEST_CASE(MutualRecursionCountsTimeOnceAndSelfTimesAddUp) {
  Even(4);
  BOOST_TEST(Figures("even") == "3 2 1 23 3");
  BOOST_TEST(Figures("odd") == "2 1 1 22 20");
  BOOST_TEST(Tree() == "even=1 even/odd=20 even/odd/even=2 ");
}

BOOST_AUTO_TEST_CASE(RecursionIsByTextWhateverThePiecesOrModule) {
  TimeInOtherModule([] {
    PERFTRACK_TIME_SCOPE("t", "sha", std::string("red"));
    Work(4);
  });
  BOOST_TEST(Figures("shared") == "2 1 1 4 4");
}

BOOST_AUTO_TEST_CASE(DirectRecursionReadsNoClock) {
  int readings = 0;
  SetClock([&] { return ++readings; }, 1e9);
  Direct(9);
  BOOST_TEST(readings == 2);
}

// So many frames overrun ThreadSanitizer's own copy of the stack, and corrupt its state.
#ifndef PERFTRACK_TSAN_
BOOST_AUTO_TEST_CASE(AHundredThousandLevels) {
  // The next thread takes over the shard of this one, which has seen a smaller stack.
  OnStack(1 << 20, [] { Direct(0); });
  Reset();
  OnStack(kLargeStack, [] {
    Even(99'999);
    Direct(99'999);
  });
  BOOST_TEST(Figures("even") == "50000 49999 1 550000 50000");
  BOOST_TEST(Figures("direct") == "100000 99999 1 100000 100000");
  BOOST_TEST(Tree() == "direct=100000 even=1 even/odd=500000 even/odd/even=49999 ");
}
#endif

BOOST_AUTO_TEST_CASE(ExceptionsCloseScopes) {
  const auto fail = [] {
    PERFTRACK_TIME_SCOPE("t", "outer");
    Work(1);
    PERFTRACK_TIME_SCOPE("t", "inner");
    Work(2);
    throw std::runtime_error("");
  };
  for (int i = 0; i < 2; ++i) BOOST_CHECK_THROW(fail(), std::runtime_error);
  BOOST_TEST(Figures("outer") == "2 0 2 6 2");
  BOOST_TEST(Tree() == "outer=2 outer/inner=4 ");
}

BOOST_AUTO_TEST_CASE(WhatARecursiveCallCallsStaysBelowItsCaller) {
  {
    PERFTRACK_TIME_SCOPE("t", "a");
    PERFTRACK_TIME_SCOPE("t", "b");
    PERFTRACK_TIME_SCOPE("t", "a");
    Work(1);
    Direct(99);
  }
  BOOST_TEST(Figures("b") == "1 0 1 101 0");
  BOOST_TEST(Tree() == "a=0 a/b=0 a/b/a=1 a/b/direct=100 ");
}

BOOST_AUTO_TEST_CASE(AnOpenScopeHasItsTimeSoFar) {
  PERFTRACK_TIME_SCOPE("t", "outer");
  Work(10);
  Direct(1);
  PERFTRACK_TIME_SCOPE("t", "inner");
  Work(5);
  BOOST_TEST(Figures("outer") == "1 0 0 17 10 open");
  BOOST_TEST(Figures("inner") == "1 0 0 5 5 open");
  BOOST_TEST(Tree() == "outer=10 outer/direct=2 outer/inner=5 ");
  BOOST_TEST((TakeSnapshot().Find("t", "outer", Kind::kTimer).measures->cycles == 17));
}

BOOST_AUTO_TEST_CASE(AScopeThatIsOpenAcrossAResetCountsOnceAndWhole) {
  Snapshot first;
  {
    PERFTRACK_TIME_SCOPE("t", "open");
    Work(10);
    Direct(1);
    first = TakeSnapshot();
    Reset();
    Work(100);
    Direct(0);
  }
  BOOST_TEST(Figures("open") == "0 0 1 101 100");
  BOOST_TEST(Tree() == "open=100 open/direct=1 ");
  const Record both = Merge(first, TakeSnapshot()).Find("t", "open", Kind::kTimer);
  BOOST_TEST(
      (both.count == 1 && both.measures->values.max() == 113 && both.measures->open_ns == 0));
}

BOOST_AUTO_TEST_CASE(AScopeThatIsOpenAcrossAChangeOfClockHasNoTime) {
  {
    PERFTRACK_TIME_SCOPE("t", "open");
    SetClock([] { return now * 7; }, 7e9);
    BOOST_TEST(Figures("open") == "1 0 0 0 0");
    Direct(0);
  }
  BOOST_TEST(Figures("open") == "1 0 0 0 0");
  BOOST_TEST(Tree() == "direct=1 open=0 ");
}

// With the real clock, so only what holds at any speed is checked.
BOOST_FIXTURE_TEST_CASE(TheCostOfInnerTimersIsTakenOutAndStated, Fresh) {
  constexpr int kCalls = 100'000;
  const std::uint64_t start = ReadCycles();
  {
    PERFTRACK_TIME_SCOPE("t", "parent");
    for (int i = 0; i < kCalls; ++i) {
      PERFTRACK_TIME_SCOPE("t", "tiny");
    }
  }
  const double wall_ns = static_cast<double>(ReadCycles() - start) / CyclesPerSecond() * 1e9;
  const Snapshot snapshot = TakeSnapshot();
  const double cost_ns = snapshot.origin().timer_cost_ns;
  BOOST_TEST(cost_ns > 0);
  const auto total_ns = [&](const char* key) {
    return static_cast<double>(TotalNs(snapshot.Find("t", key, Kind::kTimer)));
  };
  BOOST_TEST(total_ns("parent") >= total_ns("tiny"));
  BOOST_TEST(total_ns("parent") <= std::max(wall_ns - kCalls * (cost_ns - 1), total_ns("tiny")));
}

// It uses up the paths of the thread's shard, so CTest runs it in a process of its own.
BOOST_AUTO_TEST_CASE(LightPathsFoldIntoTheirParentsAndHeavyOnesStay,
                     *boost::unit_test::disabled()) {
  std::map<std::string, std::int64_t> totals;
  std::array<int, 40> open{};
  std::mt19937 random(1);
  const std::function<void(int)> visit = [&](int depth) {
    const std::size_t key = random() % open.size();
    const std::uint64_t start = now;
    PERFTRACK_TIME_SCOPE("t", key);
    ++open[key];
    Work(1);
    for (int i = 0; i < 2 && depth > 0; ++i) visit(depth - 1);
    if (--open[key] == 0) totals[std::to_string(key)] += static_cast<std::int64_t>(now - start);
  };
  for (int i = 0; i < 40; ++i) visit(11);
  {
    PERFTRACK_TIME_SCOPE("t", "late");
    Work(1);
    Direct(0);
    PERFTRACK_TIME_SCOPE("t", 7);
    Work(5'000'000);
  }
  totals["7"] += 5'000'000;
  const Snapshot snapshot = TakeSnapshot();
  Int128 tree_ns = 0;
  for (const CallNode& node : snapshot.call_tree()) tree_ns += node.self_ns;
  BOOST_TEST((tree_ns == 40 * 4095 + 5'000'002));
  BOOST_TEST(snapshot.Total("t") == 40U * 4095 + 3);
  BOOST_TEST(snapshot.call_tree().size() < 51'000U);
  BOOST_TEST(Contains(Tree(), " late/7=5000000 "));
  BOOST_TEST(Contains(snapshot.Notices().at(0), "limit on call paths"));
  for (const auto& [key, ns] : totals)
    BOOST_TEST((TotalNs(snapshot.Find("t", key, Kind::kTimer)) == ns), key);
}

BOOST_AUTO_TEST_CASE(AClockThatStepsBackGivesZero) {
  {
    PERFTRACK_TIME_SCOPE("t", "back");
    now -= 500;
  }
  BOOST_TEST(Figures("back") == "1 0 1 0 0");
}

BOOST_AUTO_TEST_CASE(ClocksOfDifferentRatesMergeByTime) {
  const auto one_second = [](double rate) {
    Reset();
    SetClock([] { return now.load(); }, rate);
    {
      PERFTRACK_TIME_SCOPE("t", "k");
      Work(static_cast<std::uint64_t>(rate));
    }
    return TakeSnapshot();
  };
  const Snapshot merged = Merge(one_second(1000), one_second(3000));
  BOOST_TEST(merged.Find("t", "k", Kind::kTimer).Seconds() == 2.0);
  std::ostringstream out;
  DumpProfile(merged, out);
  BOOST_TEST(Contains(out.str(), " 6000 "));
  BOOST_CHECK_THROW(SetClock([] { return 0; }, 0), Error);
}

BOOST_AUTO_TEST_CASE(FunctionsHaveReadableDistinctNames) {
  demo::Overloaded(1);
  demo::Overloaded(1.0);
  demo::Generic<int>("");
  demo::Generic<char>("");
  BOOST_TEST((demo::Widget() < 1));
  [] { PERFTRACK_PROFILE_FUNCTION(); }();
  [] { PERFTRACK_PROFILE_FUNCTION(); }();
  const Counts names = CountsOf("Functions");
  BOOST_REQUIRE(names.size() == 7U);
  BOOST_TEST(names.contains("demo::Overloaded(int)"));
  BOOST_TEST(names.contains("demo::Overloaded(double)"));
  BOOST_TEST(names.contains("demo::Widget::operator<(int) const"));
  BOOST_TEST(names.begin()->first.starts_with("demo::Generic(const std::string"));
  BOOST_TEST(names.begin()->first.ends_with(") [T = char]"));
  BOOST_TEST(Contains(names.rbegin()->first, " at timers_test.cpp:"));
}

BOOST_AUTO_TEST_CASE(PrivateFunctionsOfTwoFilesStayApart) {
  Init();
  ExpectCounts("Functions", {{"Init() in other_module.cpp", 1}, {"Init() in timers_test.cpp", 1}});
  BOOST_TEST(TakeSnapshot()
                 .Find("Functions", "Init() in other_module.cpp", Kind::kTimer)
                 .measures->recursive == 0U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
