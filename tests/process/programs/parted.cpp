// parted WORK [NUMBER]: work whose parts are known. Time is a clock that the work itself advances.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <coroutine>
#include <csetjmp>
#include <perftrack/perftrack.hpp>
#include <random>
#include <thread>

#include "perftrack/record/observer.hpp"
#include "tests/record/task.hpp"

namespace {

thread_local std::uint64_t now = 0;

constexpr std::array kNames{"load", "add", "jump"};

[[gnu::noinline]] void Wander(std::mt19937& random, unsigned depth) {
  for (int step = 0; step < 4; ++step) {
    const unsigned pick = random() % 9;
    const unsigned number = random() % 3;
    now += 1 + number;
    if (pick == 0) PERFTRACK_NOTE_EVENT("event", "constant");
    if (pick == 1) PERFTRACK_NOTE_EVENTS(kNames[number], number, "key ", number, kNames[depth % 3]);
    if (pick == 2) PERFTRACK_NOTE_PAIR("pair", number, depth % 3, kNames);
    if (pick == 3) PERFTRACK_NOTE_VALUE("value", random() % 100'000, std::string(kNames[number]));
    if (pick == 4) PERFTRACK_SAMPLE_INDEXED("step", number, kNames);
    if (pick < 5 || depth == 0) continue;
    if (pick == 5) {
      PERFTRACK_PROFILE_FUNCTION();
      Wander(random, depth - 1);
    } else if (pick == 6) {
      PERFTRACK_SAMPLE_SCOPE("sampled", number);
      Wander(random, depth - 1);
    } else {
      PERFTRACK_TIME_SCOPE("timer", number);
      Wander(random, depth - 1);
    }
  }
}

void Random(unsigned seed) {
  const auto wander = [](unsigned own_seed) {
    std::mt19937 random(own_seed);
    for (int i = 0; i < 10; ++i) Wander(random, 4);
  };
  wander(seed);
  std::thread(wander, seed + 1).join();
  const std::jthread beside(wander, seed + 2);
  wander(seed + 3);
}

void Threads(int count) {
  PERFTRACK_NOTE_EVENT("c", "k");
  for (int i = 1; i <= count; ++i) {
    std::thread([i] {
      PERFTRACK_NOTE_EVENTS("c", 10 * i, "k");
      pthread_setname_np(pthread_self(), "late name");
      PERFTRACK_SAMPLE_SCOPE("s", "work");
      perftrack_private_observe(std::uint64_t{1000} * i, 0);
    }).join();
  }
  if (fork() == 0) {
    PERFTRACK_NOTE_EVENTS("c", 5, "k");
    _exit(0);
  }
  wait(nullptr);
}

std::jmp_buf escape;

[[gnu::noinline]] void Jump() {
  perftrack_timer timer;
  PERFTRACK_TIME_BEGIN(&timer, "t", "left");
  std::longjmp(escape, 1);
}

perftrack::test::Task Wait() {
  PERFTRACK_TIME_SCOPE("t", "task");
  PERFTRACK_NOTE_EVENT("in", "t/task");
  co_await std::suspend_always();
}

// Each event's key is the scope that it must be in.
void Scopes() {
  PERFTRACK_NOTE_EVENT("in", "(no scope)");
  PERFTRACK_TIME_SCOPE("t", "outer");
  PERFTRACK_NOTE_EVENT("in", "t/outer");
  {
    PERFTRACK_SAMPLE_SCOPE("s", "middle");
    PERFTRACK_NOTE_VALUE("in", 1, "s/middle");
    {
      PERFTRACK_TIME_SCOPE("t", "inner");
      PERFTRACK_NOTE_EVENT("in", std::string("t/inner"));
      { PERFTRACK_SAMPLE_SCOPE("in", "t/inner"); }
      PERFTRACK_NOTE_EVENT("in", "t/inner");
    }
    PERFTRACK_NOTE_EVENT("in", "s/middle");
  }
  if (setjmp(escape) == 0) Jump();
  PERFTRACK_NOTE_EVENT("in", "t/outer");
  const perftrack::test::Task task = Wait();
  PERFTRACK_NOTE_EVENT("in", "t/outer");
  task.handle.resume();
}

void Crowd(int scopes) {
  for (int scope = 0; scope < scopes; ++scope) {
    PERFTRACK_TIME_SCOPE("t", scope);
    for (int key = 0; key < 100; ++key) {
      PERFTRACK_NOTE_EVENT("event", key);
      PERFTRACK_NOTE_VALUE("value", scope, key);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view work = argv[1];
  const int number = argc > 2 ? std::atoi(argv[2]) : 0;
  perftrack::SetClock([] { return now; }, 1e9);
  perftrack_private_observe(0, 0);
  if (work == "random") Random(number);
  if (work == "threads") Threads(number);
  if (work == "scopes") Scopes();
  if (work == "crowd") Crowd(number);
}
