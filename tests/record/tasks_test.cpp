// Timers in coroutines, fibers and signal handlers, whose calls do not simply nest.
#include <ucontext.h>

#include <csetjmp>
#include <csignal>
#include <thread>

#include "tests/record/fixtures.hpp"
#include "tests/record/task.hpp"

namespace perftrack::test {
namespace {

[[gnu::noinline]] void Nest(int depth) {
  PERFTRACK_TIME_SCOPE("t", "nest");
  Work(1);
  if (depth > 0) Nest(depth - 1);
}

Task Travel() {
  PERFTRACK_TIME_SCOPE("t", "travel");
  Work(5);
  co_await std::suspend_always{};
  Work(7);
}

Task Serve() {
  PERFTRACK_TIME_SCOPE("t", "request");
  PERFTRACK_TIME_SCOPE("t", "read");
  Nest(2);
  co_await std::suspend_always{};
}

Task Countdown(int depth) {
  PERFTRACK_TIME_SCOPE("t", "countdown");
  Work(1);
  if (depth > 0) Countdown(depth - 1);
  co_return;
}

[[gnu::noinline]] void BeginRequest(perftrack_timer& timer) {
  PERFTRACK_TIME_BEGIN(&timer, "t", "request");
  Work(0);  // Keeps the call above from becoming a jump.
}

std::jmp_buf recovery;

[[gnu::noinline]] void Job(std::uint64_t ticks, bool fails) {
  PERFTRACK_TIME_SCOPE("t", "job");
  Work(ticks);
  if (!fails) return;
  Reset();
  std::longjmp(recovery, 1);
}

// It calls the library from further down the stack than Job does.
[[gnu::noinline, maybe_unused]] void JobInALargeFrame() {
  volatile char* const room = static_cast<char*>(__builtin_alloca(512));
  room[0] = 0;
  PERFTRACK_TIME_SCOPE("t", "large");
  Work(20);
}

[[gnu::noinline, maybe_unused]] void FailAndGoOn() {
  if (setjmp(recovery) == 0) Job(300, true);
  JobInALargeFrame();
  JobInALargeFrame();
  Work(0);  // Keeps the call above from becoming a jump.
}

Task Count(int rounds) {
  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i < 50000; ++i) PERFTRACK_NOTE_EVENT("coroutine", "k");
    co_await std::suspend_always{};
  }
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(tasks, FakeClock)

BOOST_AUTO_TEST_CASE(CoroutinesThatOverlapAreEachTimed) {
  {
    PERFTRACK_TIME_SCOPE("t", "loop");
    std::vector<Task> tasks(100);
    for (Task& task : tasks) task = Serve();
    Work(1000);
    BOOST_TEST(Figures("request") == "100 0 0 115150 0 open");
    for (const Task& task : tasks) task.handle.resume();
  }
  BOOST_TEST(Figures("request") == "100 0 100 115150 0");
  BOOST_TEST(Figures("read") == "100 0 100 115150 114850");
  BOOST_TEST(Figures("nest") == "300 200 100 300 300");
  BOOST_TEST(Figures("loop").starts_with("1 0 1 1300 "));
}

BOOST_AUTO_TEST_CASE(DifferentCoroutinesAreNotInsideEachOther) {
  const Task first = Travel();
  const Task second = Serve();
  const Task third = Travel();
  Nest(0);
  for (const Task& task : {first, second, third}) task.handle.resume();
  BOOST_TEST(Tree() == "nest=1 request=0 request/read=13 request/read/nest=3 travel=41 ");
}

BOOST_AUTO_TEST_CASE(ACoroutineThatCallsItselfIsRecursive) {
  Countdown(3);
  BOOST_TEST(Figures("countdown") == "4 3 1 4 4");
}

BOOST_AUTO_TEST_CASE(AScopeMayEndOnAnotherThread) {
  for (int i = 0; i < 3; ++i) std::thread([task = Travel()] { task.handle.resume(); }).join();
  Nest(0);
  BOOST_TEST(Figures("travel") == "3 0 3 36 36");
  BOOST_TEST(Tree() == "nest=1 travel=36 ");
}

BOOST_AUTO_TEST_CASE(AScopeMayOutliveItsThread) {
  Task task;
  std::thread([&] { task = Travel(); }).join();
  std::thread(Nest, 0).join();
  task.handle.resume();
  BOOST_TEST(Tree() == "nest=1 travel=13 ");
}

BOOST_AUTO_TEST_CASE(AScopeMayOutliveTheOneAroundIt) {
  Task task;
  {
    PERFTRACK_TIME_SCOPE("t", "starter");
    task = Travel();
  }
  task.handle.resume();
  BOOST_TEST(Figures("starter") == "1 0 1 5 5");
  BOOST_TEST(Tree() == "starter=5 starter/travel=0 travel=12 ");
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

BOOST_AUTO_TEST_CASE(TimersOnTheHeapHoldWhatFollowsButNotEachOther) {
  std::vector<perftrack_timer> requests(3);
  for (perftrack_timer& timer : requests) {
    BeginRequest(timer);
    Nest(0);
  }
  for (perftrack_timer& timer : requests) PERFTRACK_TIME_END(&timer);
  BOOST_TEST(Figures("request") == "3 0 3 6 3");
  BOOST_TEST(Tree() == "request=3 request/nest=3 ");
}

BOOST_AUTO_TEST_CASE(TimersInALocalArrayAreEachTimed) {
  perftrack_timer requests[3];
  for (perftrack_timer& timer : requests) BeginRequest(timer);
  for (perftrack_timer& timer : requests) {
    Work(10);
    PERFTRACK_TIME_END(&timer);
  }
  BOOST_TEST(Figures("request") == "3 0 3 60 60");
}

BOOST_AUTO_TEST_CASE(OfTwoLocalTimersTheSecondIsTimedOnlyIfItOutlastsTheFirst) {
  for (const bool nested : {true, false}) {
    Reset();
    perftrack_timer timers[2];
    PERFTRACK_TIME_BEGIN(&timers[0], "t", "pair");
    PERFTRACK_TIME_BEGIN(&timers[1], "t", "pair");
    Work(10);
    PERFTRACK_TIME_END(&timers[nested ? 1 : 0]);
    Work(10);
    PERFTRACK_TIME_END(&timers[nested ? 0 : 1]);
    BOOST_TEST(Figures("pair") == (nested ? "2 1 1 20 20" : "2 1 2 30 30"));
  }
}

BOOST_AUTO_TEST_CASE(ATimerThatIsBegunAgainDropsTheCallThatNeverEnded) {
  static perftrack_timer timer;
  for (int i = 0; i < 10; ++i) {
    BeginRequest(timer);
    Work(100);
    PERFTRACK_TIME_SCOPE("t", "guard");
    BeginRequest(timer);
  }
  BeginRequest(timer);
  Work(1);
  PERFTRACK_TIME_END(&timer);
  Work(1000);
  BOOST_TEST(Figures("request") == "21 0 1 1 1");
}

BOOST_AUTO_TEST_CASE(ACallThatIsDroppedAfterAResetTakesNoTimeFromLaterOnes) {
  if (setjmp(recovery) == 0) Job(300, true);
  for (int i = 0; i < 10; ++i) Job(20, false);
  BOOST_TEST(Figures("job") == "10 0 10 200 200");
}

// Elsewhere, a function's variables may lie above its frame address, which is then not trusted.
#ifdef __x86_64__
BOOST_AUTO_TEST_CASE(ALargerFunctionAfterALongjmpIsNotInsideTheOneThatWasLeft) {
  for (void (*choose_clock)() : {+[] {}, +[] { SetClock(nullptr, 1); }}) {
    choose_clock();
    FailAndGoOn();
    BOOST_TEST(Tree().starts_with("large="), Tree());
  }
}
#endif

BOOST_AUTO_TEST_CASE(ACallThatEndsElsewhereAfterAResetHasOnlyItsShare) {
  static perftrack_timer timer;
  BeginRequest(timer);
  Work(300);
  Reset();
  Work(10);
  std::thread([] { PERFTRACK_TIME_END(&timer); }).join();
  BOOST_TEST(Figures("request") == "0 0 1 10 10");
  Reset();
  BeginRequest(timer);
  Work(20);
  PERFTRACK_TIME_END(&timer);
  BOOST_TEST(Figures("request") == "1 0 1 20 20");
}

BOOST_AUTO_TEST_CASE(ACallThatMovesToTheRootAfterAResetHasOnlyItsShare) {
  Task task;
  {
    PERFTRACK_TIME_SCOPE("t", "starter");
    task = Travel();
    Reset();
  }
  task.handle.resume();
  BOOST_TEST(Figures("travel") == "0 0 1 7 7");
}

BOOST_AUTO_TEST_CASE(ACallThatLosesItsClockAfterAResetTakesNoTimeFromLaterOnes) {
  {
    PERFTRACK_TIME_SCOPE("t", "job");
    Work(300);
    Reset();
    SetClock([] { return now.load(); }, 1e9);
  }
  Job(20, false);
  BOOST_TEST(Figures("job") == "1 0 1 20 20");
}

BOOST_AUTO_TEST_CASE(ATimerEndsWithItsThread) {
  std::thread([] {
    perftrack_timer timer;
    BeginRequest(timer);
    Work(300);
  }).join();
  BOOST_TEST(Figures("request") == "1 0 1 300 300");
}

BOOST_AUTO_TEST_CASE(RecursionIntoACoroutinesKeyIsSaidToBeInDoubt) {
  const auto wait = []() -> Task {
    PERFTRACK_TIME_SCOPE("t", "nest");
    Nest(0);
    co_await std::suspend_always{};
  };
  BOOST_TEST(Notices().empty());
  wait().handle.resume();
  BOOST_TEST(Notices().find("taken as recursive") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(EndingATimerThatNeverBeganDoesNothing) {
  perftrack_timer timer;
  std::memset(&timer, 0x5a, sizeof timer);
  PERFTRACK_TIME_END(&timer);
  BOOST_TEST(TakeSnapshot().empty());
}

// ThreadSanitizer must be told of fibers, and runs signal handlers on the thread's own stack.
#ifndef PERFTRACK_TSAN_
namespace {

constexpr int kFibers = 20;
ucontext_t scheduler;
ucontext_t fibers[kFibers];

[[gnu::noinline]] void RunFiber(int number, int depth) {
  PERFTRACK_TIME_SCOPE("t", "task");
  volatile char large[6000];  // So that the calls of one fiber are as far apart as two fibers.
  large[0] = 0;
  swapcontext(&fibers[number], &scheduler);
  if (depth > large[0]) RunFiber(number, depth - 1);
  Work(depth);
}

// Out of line, since GCC fears for the variables of a function that calls getcontext.
[[gnu::noinline]] void MakeFiber(int number, const stack_t& stack) {
  getcontext(&fibers[number]);
  fibers[number].uc_stack = stack;
  fibers[number].uc_link = &scheduler;
  makecontext(&fibers[number], reinterpret_cast<void (*)()>(RunFiber), 2, number, 1);
}

}  // namespace

BOOST_AUTO_TEST_CASE(FibersAreEachTimedAndTheirRecursionCountsOnce) {
  for (const bool rising : {true, false}) {
    constexpr std::size_t kStack = 64 << 10;
    std::vector<char> stacks(kFibers * kStack);
    Reset();
    PERFTRACK_TIME_SCOPE("t", "scheduler");
    for (int i = 0; i < kFibers; ++i) {
      MakeFiber(i, {&stacks[(rising ? i : kFibers - 1 - i) * kStack], 0, kStack});
    }
    for (int round = 0; round < 3; ++round) {
      for (ucontext_t& fiber : fibers) swapcontext(&scheduler, &fiber);
      if (round < 2) Work(100);
    }
    BOOST_TEST(Figures("task") == "40 20 20 4210 4210");
    BOOST_TEST(Tree() == "scheduler=220 task=4210 ");
  }
}

BOOST_AUTO_TEST_CASE(AHandlerOnItsOwnStackIsInsideWhatItInterrupted) {
  static char elsewhere[1 << 16];
  char higher_up[1 << 16];
  struct sigaction action {};
  action.sa_handler = [](int) { Nest(0); };
  action.sa_flags = SA_ONSTACK;
  sigaction(SIGUSR2, &action, nullptr);
  for (char* memory : {elsewhere, higher_up}) {
    stack_t stack{memory, 0, sizeof elsewhere};
    stack_t before{};
    sigaltstack(&stack, &before);
    Reset();
    []() __attribute__((noinline)) {
      PERFTRACK_TIME_SCOPE("t", "outer");
      Work(10);
      raise(SIGUSR2);
      Work(100);
    }
    ();
    sigaltstack(&before, nullptr);
    BOOST_TEST(Tree() == "outer=110 outer/nest=1 ");
  }
}
#endif

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
