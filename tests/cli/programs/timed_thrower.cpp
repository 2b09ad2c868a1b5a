// Throws under a clock of its own, which moves only when a destructor says so. The preloaded
// library reads this clock, since the executable's definition comes first.
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <ctime>
#include <exception>
#include <thread>

struct Outer {};
struct Inner {};
struct Again {};
struct Threaded {};
struct Forked {};
struct Lost {};

static thread_local bool clock_is_fake = false;
static thread_local std::int64_t now_ms = 0;

extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  if (!clock_is_fake) return static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  *time = {now_ms / 1000, now_ms % 1000 * 1'000'000};
  return 0;
}

template <class Action>
struct OnUnwind {
  Action action;
  ~OnUnwind() { action(); }
};

// Runs `raise`, and then `during` while the stack unwinds.
template <class Raise, class During>
static void Unwind(Raise raise, During during) {
  try {
    const OnUnwind<During> guard{during};
    raise();
  } catch (...) {
    now_ms += 1000;  // The handler's time is not the throw's.
  }
}

template <class Type, class During>
static void Throw(During during) {
  Unwind([] { throw Type(); }, during);
}

int main() {
  clock_is_fake = true;
  Throw<Outer>([] {
    now_ms += 5;
    try {
      const auto pass = [] { now_ms += 3; };
      const OnUnwind<decltype(pass)> guard{pass};
      throw Inner();
    } catch (const Inner&) {
    }
    std::thread([] {
      clock_is_fake = true;
      Throw<Threaded>([] { now_ms += 11; });
    }).join();
  });

  try {
    throw Again();
  } catch (const Again&) {
    Unwind([] { throw; }, [] { now_ms += 20; });
    Unwind([] { std::rethrow_exception(std::current_exception()); }, [] { now_ms += 30; });
  }

  pid_t child = 0;
  Throw<Forked>([&] {
    now_ms += 7;
    child = fork();
  });
  if (child == 0) Throw<Lost>([] { _exit(0); });
  waitpid(child, nullptr, 0);
  clock_is_fake = false;
}
