// late_keys FLOOD USES: records FLOOD keys USES times each, and then a heavy key of each kind from
// two threads. It prints what it finds in two intervals.
#include <perftrack/perftrack.hpp>
#include <thread>

namespace {

void NoteHeavyKeys() {
  const std::string key = "heavy";
  for (int i = 0; i < 1000; ++i) {
    PERFTRACK_NOTE_EVENT("event", key);
    PERFTRACK_NOTE_EVENT("event", "one-off ", i);
    PERFTRACK_NOTE_EVENTS("counted", 3, key);
    PERFTRACK_NOTE_VALUE("value", 7, key);
    PERFTRACK_TIME_SCOPE("timer", key);
    PERFTRACK_SAMPLE_SCOPE("sampled", key);
  }
}

void Print(const perftrack::Snapshot& snapshot) {
  for (const perftrack::Record& record : snapshot) {
    if (record.category == "flood") continue;
    std::cout << record.category << ' ' << record.key << (record.lower_bound ? " >= " : " = ")
              << record.count << '\n';
  }
  const auto flood = snapshot.records("flood");
  std::cout << "flood of " << snapshot.Total("flood") << " in " << flood.size() << '\n';
}

}  // namespace

int main(int, char** argv) {
  for (int key = 0; key < std::atoi(argv[1]); ++key) {
    for (int use = 0; use < std::atoi(argv[2]); ++use) PERFTRACK_NOTE_EVENT("flood", key);
  }
  NoteHeavyKeys();
  std::thread(NoteHeavyKeys).join();
  Print(perftrack::TakeAndReset());
  PERFTRACK_NOTE_EVENT("event", std::string("heavy"));
  Print(perftrack::TakeAndReset());
}
