#include <coroutine>
#include <numeric>
#include <sstream>
#include <thread>

#include "tests/record/fixtures.hpp"
#include "tests/support/shell.hpp"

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

void Work(std::uint64_t ticks) { FakeClock::now += ticks; }

// "calls recursive timed total self".
std::string Figures(std::string_view key) {
  const Record timer = TakeSnapshot().Find("t", key, Kind::kTimer);
  const Measures& measures = *timer.measures;
  std::ostringstream text;
  text << timer.count << ' ' << measures.recursive << ' ' << measures.values.count() << ' '
       << static_cast<long>(measures.values.sum()) << ' ' << static_cast<long>(measures.self_ns);
  return text.str();
}

// Each node as "path=self".
std::string Tree() {
  const Snapshot snapshot = TakeSnapshot().SumModules();
  std::vector<std::string> paths;
  std::string text;
  for (const CallNode& node : snapshot.call_tree()) {
    paths.push_back((node.parent == CallNode::kNoParent ? "" : paths[node.parent] + "/") +
                    std::string(node.key));
    text += paths.back() + "=" + std::to_string(static_cast<long>(node.self_ns)) + " ";
  }
  return text;
}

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

[[maybe_unused]] void OnLargeStack(void (*work)()) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{256} << 20);
  pthread_t thread;
  const auto run = [](void* function) -> void* {
    reinterpret_cast<void (*)()>(function)();
    return nullptr;
  };
  BOOST_REQUIRE(pthread_create(&thread, &attributes, run, reinterpret_cast<void*>(work)) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

Task Travel() {
  PERFTRACK_TIME_SCOPE("t", "travel");
  PERFTRACK_SAMPLE_SCOPE("s", "travel");
  Work(5);
  co_await std::suspend_always{};
  Work(7);
}

Task Count(int rounds) {
  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i < 50000; ++i) PERFTRACK_NOTE_EVENT("coroutine", "k");
    co_await std::suspend_always{};
  }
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
  BOOST_TEST(Tree() == "even=3 even/odd=20 ");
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
  OnLargeStack([] {
    Even(99'999);
    Direct(99'999);
  });
  BOOST_TEST(Figures("even") == "50000 49999 1 550000 50000");
  BOOST_TEST(Figures("direct") == "100000 99999 1 100000 100000");
  BOOST_TEST(Tree() == "direct=100000 even=50000 even/odd=500000 ");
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

BOOST_AUTO_TEST_CASE(AScopeMayEndOnAnotherThread) {
  for (int i = 0; i < 3; ++i) std::thread([task = Travel()] { task.handle.resume(); }).join();
  Direct(0);
  BOOST_TEST(Figures("travel") == "3 0 3 36 36");
  BOOST_TEST(Tree() == "direct=1 travel=36 ");
  BOOST_TEST((TakeSnapshot().Find("s", "travel", Kind::kSampled).measures->estimate_ns == 36));
}

BOOST_AUTO_TEST_CASE(AScopeMayOutliveTheOneAroundIt) {
  Task task;
  {
    PERFTRACK_TIME_SCOPE("t", "starter");
    task = Travel();
  }
  task.handle.resume();
  BOOST_TEST(Figures("starter") == "1 0 1 5 5");
  BOOST_TEST(Figures("travel") == "1 0 1 12 12");
}

BOOST_AUTO_TEST_CASE(ACoroutineCountsInTheThreadThatRunsIt) {
  const Task task = Count(40);
  for (int round = 0; round < 40; ++round) {
    std::thread other([&] { task.handle.resume(); });
    for (int i = 0; i < 50000; ++i) PERFTRACK_NOTE_EVENT("coroutine", "k");
    other.join();
  }
  BOOST_TEST(TakeSnapshot().Count("coroutine", "k") == 4'000'000U);
}

BOOST_AUTO_TEST_CASE(SnapshotsAndResetsInsideAScope) {
  {
    PERFTRACK_TIME_SCOPE("t", "open");
    Direct(1);
    BOOST_TEST(Figures("open") == "1 0 0 0 0");
    Reset();
    Direct(0);
  }
  BOOST_TEST(Figures("open") == "0 0 0 0 0");
  BOOST_TEST(Figures("direct") == "1 0 1 1 1");
  BOOST_TEST(Tree() == "open=0 open/direct=1 ");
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

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
