// Threads that add the same keys while another takes snapshots.
#include <perftrack/perftrack.hpp>
#include <thread>

int main() {
  const auto work = [] {
    for (int i = 0; i < 2000; ++i) {
      PERFTRACK_TIME_SCOPE("timers", i % 10);
      PERFTRACK_NOTE_EVENT("events", "constant");
      PERFTRACK_NOTE_EVENT(perftrack::Category(std::string("events")), std::string(50, 'x'), i);
    }
  };
  for (int round = 0; round < 10; ++round) {
    const std::jthread first(work);
    const std::jthread second(work);
    perftrack::TakeSnapshot();
  }
  std::cout << perftrack::TakeSnapshot().Total("events");
}
