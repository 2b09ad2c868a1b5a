#ifndef TESTS_RECORD_FIXTURES_HPP_
#define TESTS_RECORD_FIXTURES_HPP_

#include <atomic>
#include <boost/test/unit_test.hpp>
#include <map>
#include <perftrack/perftrack.hpp>

namespace perftrack::test {

struct Fresh {
  Fresh() { Reset(); }
  ~Fresh() {
    SetTracking(true);
    SetClock(nullptr, 0);
  }
};

// Time passes only when a test says so, at one tick to the nanosecond.
struct FakeClock : Fresh {
  static inline std::atomic<std::uint64_t> now = 1000;

  FakeClock() {
    SetClock([] { return now.load(); }, 1e9);
  }
};

using Counts = std::map<std::string, std::uint64_t>;

inline Counts CountsOf(CategoryName category) {
  Counts counts;
  const Snapshot snapshot = TakeSnapshot();
  for (const Record& record : snapshot.records(category))
    counts[std::string(record.key)] += record.count;
  return counts;
}

inline void ExpectCounts(CategoryName category, const Counts& expected) {
  const auto show = [](const Counts& counts) {
    std::string text;
    for (const auto& [key, count] : counts) text += key + "=" + std::to_string(count) + "\n";
    return text;
  };
  BOOST_TEST(show(CountsOf(category)) == show(expected));
}

// Defined in a unit whose module is "other".
void NoteInOtherModule();
void TimeInOtherModule(const std::function<void()>& inside);

}  // namespace perftrack::test

#endif  // TESTS_RECORD_FIXTURES_HPP_
