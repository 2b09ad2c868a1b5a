#ifndef TESTS_RECORD_FIXTURES_HPP_
#define TESTS_RECORD_FIXTURES_HPP_

#include <atomic>
#include <boost/test/unit_test.hpp>
#include <map>
#include <perftrack/perftrack.hpp>

#include "perftrack/record/observer.hpp"

namespace perftrack::test {

struct Fresh {
  Fresh() {
    perftrack_private_observe(0, 0);  // From now on, only when a test says so.
    Reset();
  }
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

inline void Work(std::uint64_t ticks) { FakeClock::now += ticks; }

inline Int128 TotalNs(const Record& scope) {
  const Measures& measures = *scope.measures;
  return scope.kind == Kind::kTimer ? measures.values.sum() + measures.open_ns
                                    : measures.estimate_ns;
}

// "calls recursive ended total self" of a scope in category "t", and whether it is open.
inline std::string Figures(std::string_view key, Kind kind = Kind::kTimer) {
  const Snapshot snapshot = TakeSnapshot();
  const Record scope = snapshot.Find("t", key, kind);
  const Measures& measures = *scope.measures;
  std::string text = std::to_string(scope.count);
  for (const Int128 figure : {Int128{measures.recursive}, Int128{measures.values.count()},
                              TotalNs(scope), measures.self_ns}) {
    text += " " + std::to_string(static_cast<long>(figure));
  }
  return measures.open != 0 ? text + " open" : text;
}

// Each node as "path=self".
inline std::string Tree(Kind kind = Kind::kTimer) {
  const Snapshot snapshot = TakeSnapshot().SumModules();
  std::vector<std::string> paths;
  std::string text;
  for (const CallNode& node : snapshot.call_tree()) {
    paths.push_back((node.parent == CallNode::kNoParent ? "" : paths[node.parent] + "/") +
                    std::string(node.key));
    if (node.kind == kind)
      text += paths.back() + "=" + std::to_string(static_cast<long>(node.self_ns)) + " ";
  }
  return text;
}

inline std::string Notices() {
  std::string text;
  for (const std::string& notice : TakeSnapshot().Notices()) text += notice + "\n";
  return text;
}

// Defined in a unit whose module is "other".
void NoteInOtherModule();
void InitInOtherModule();
void TimeInOtherModule(const std::function<void()>& inside);

}  // namespace perftrack::test

#endif  // TESTS_RECORD_FIXTURES_HPP_
