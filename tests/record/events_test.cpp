#include <array>
#include <latch>
#include <thread>

#include "tests/record/fixtures.hpp"

namespace perftrack::test {

using namespace std::chrono_literals;

BOOST_FIXTURE_TEST_SUITE(events, Fresh)

BOOST_AUTO_TEST_CASE(EveryFormAddsToOneKey) {
  static const char* const kNames[] = {"k"};
  const std::string key = "k";
  PERFTRACK_NOTE_EVENT(Categories::Count, "k");
  PERFTRACK_NOTE_EVENT("Count", key);
  PERFTRACK_NOTE_EVENTS(Category(std::string("Count")), 10, "k");
  PERFTRACK_NOTE_EVENTS("Count", -5, "k");
  PERFTRACK_NOTE_INDEXED(Categories::Count, 0, kNames);
  NoteEvent(Categories::Count, 'k');
  ExpectCounts(Categories::Count, {{"k", 14}});
}

BOOST_AUTO_TEST_CASE(ACategoryOutlivesItsString) {
  char name[] = "first";
  const Category category(name);
  name[0] = 'x';
  BOOST_TEST((category == "first"));
  BOOST_TEST((Category(Categories::Rules) == Category("Rules")));
}

BOOST_AUTO_TEST_CASE(ArgumentsAreEvaluatedOnceAndNotWhileOff) {
  static const char* const kNames[] = {"a", "b", "c", "d", "e", "f", "g", "h"};
  int calls = 0;
  const auto next = [&] { return ++calls; };
  const auto category = [&] { return next() > 0 ? "once" : ""; };
  const auto record = [&] {
    PERFTRACK_NOTE_EVENT(category(), next());
    PERFTRACK_NOTE_EVENTS(category(), next(), next());
    PERFTRACK_NOTE_INDEXED(category(), next(), kNames);
    PERFTRACK_NOTE_VALUE(category(), next(), next());
    PERFTRACK_TIME_SCOPE(category(), next());
    PERFTRACK_SAMPLE_SCOPE(category(), next());
  };
  SetTracking(false);
  record();
  BOOST_TEST(calls == 0);
  BOOST_TEST(TakeSnapshot().empty());
  SetTracking(true);
  record();
  BOOST_TEST(calls == 14);
}

template <std::size_t kSize>
void NoteFrom(const char* const (&names)[kSize], int index) {
  PERFTRACK_NOTE_INDEXED("indexed", index, names);
}

BOOST_AUTO_TEST_CASE(PairsComeFromTheTableOfNames) {
  static const char* const kFew[] = {"load", "add", nullptr};
  static const char* const kTooManyForSlots[256] = {"nop"};
  for (int round = 0; round < 2; ++round) {
    for (const auto& [first, second] : {std::pair(0, 1), {1, 0}, {0, 1}, {2, 2}, {0, 3}, {-1, 0}})
      PERFTRACK_NOTE_PAIR("pairs", first, second, kFew);
    PERFTRACK_NOTE_PAIR("pairs", 0, 255, kTooManyForSlots);
  }
  ExpectCounts("pairs", {{"load add", 4},
                         {"add load", 2},
                         {"2 2", 2},
                         {"load 3", 2},
                         {"-1 load", 2},
                         {"nop 255", 2}});
}

BOOST_AUTO_TEST_CASE(IndexedKeys) {
  enum class Op : std::uint8_t { kLoad, kStore };
  static const char* const kFirst[] = {"add", nullptr};
  static const char* const kSecond[] = {"mul", "div"};
  static constexpr std::array<std::string_view, 2> kOps{"load", "store"};
  for (int round = 0; round < 2; ++round) {
    for (const int index : {0, 1, 2, -1}) PERFTRACK_NOTE_INDEXED("indexed", index, kFirst);
    PERFTRACK_NOTE_INDEXED("indexed", Op::kStore, kOps);
    PERFTRACK_NOTE_INDEXED(round == 0 ? "indexed" : "elsewhere", 0, kOps);
  }
  NoteFrom(kFirst, 0);
  NoteFrom(kSecond, 0);
  ExpectCounts("indexed",
               {{"add", 3}, {"1", 2}, {"2", 2}, {"-1", 2}, {"store", 2}, {"load", 1}, {"mul", 1}});
}

BOOST_AUTO_TEST_CASE(IndexedSitesInTwoBranchesStayApart) {
  static const char* const kNames[] = {"a", "b"};
  for (int i = 0; i < 100; ++i) {
    const int index = i % 2;
    if (i % 5 == 0) {
      PERFTRACK_NOTE_INDEXED("then", index, kNames);
    } else {
      PERFTRACK_NOTE_INDEXED("else", index, kNames);
    }
  }
  ExpectCounts("then", {{"a", 10}, {"b", 10}});
  ExpectCounts("else", {{"a", 40}, {"b", 40}});
}

BOOST_AUTO_TEST_CASE(NamesThatAreNotStaticAreNotCached) {
  const auto from_span = [](std::span<const char* const> names, int index) {
    PERFTRACK_NOTE_INDEXED("local", index, names);
  };
  const auto from_local = [](const char* name) {
    const char* names[] = {name};
    PERFTRACK_NOTE_INDEXED("local", 0, names);
  };
  from_span(std::array{"a"}, 0);
  PERFTRACK_NOTE_EVENT("local", "neighbour");
  from_span(std::array{"b", "c"}, 1);
  from_local("d");
  from_local("e");
  ExpectCounts("local", {{"a", 1}, {"neighbour", 1}, {"c", 1}, {"d", 1}, {"e", 1}});
}

BOOST_AUTO_TEST_CASE(ATableOfNamesMayGrow) {
  static struct Table {
    std::size_t size() const { return used; }
    const char* operator[](std::size_t i) const { return names[i]; }
    const char* names[4];
    std::size_t used;
  } table{{"add"}, 1};
  const auto note = [](int index) { PERFTRACK_NOTE_INDEXED("growing", index, table); };
  note(0);
  PERFTRACK_NOTE_EVENT("growing", "neighbour");
  table.names[table.used++] = "mul";
  for (int i = 0; i < 100; ++i) note(1);
  ExpectCounts("growing", {{"add", 1}, {"mul", 100}, {"neighbour", 1}});
}

BOOST_AUTO_TEST_CASE(ThreadsThatRaceForARowTakeOnlyOne) {
  static const char* const kMany[8000] = {"first"};
  std::latch start(8);
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      start.arrive_and_wait();
      PERFTRACK_NOTE_INDEXED("raced", 0, kMany);
    });
  }
  threads.clear();
  PERFTRACK_NOTE_INDEXED("raced", 0, kMany);
  ExpectCounts("raced", {{"first", 9}});
  perftrack_slots* slots = nullptr;
  PERFTRACK_LOAD_CURRENT_(slots, slots);
  BOOST_TEST(slots->size < 16'000U);
}

BOOST_AUTO_TEST_CASE(SitesPastTheLastSlotStillCount) {
  static const char* const kMany[40'000] = {"first"};
  for (const int index : {0, 39'999, 0}) PERFTRACK_NOTE_INDEXED("many", index, kMany);
  ExpectCounts("many", {{"first", 2}, {"39999", 1}});
}

constexpr int Twice(int number) {
  PERFTRACK_NOTE_EVENT("constexpr", "call");
  PERFTRACK_NOTE_EVENTS("constexpr", number, "sum ", number);
  return 2 * number;
}

BOOST_AUTO_TEST_CASE(AConstexprFunctionRecordsAtRunTime) {
  static_assert(Twice(2) == 4);
  const std::atomic<int> three = 3;
  PERFTRACK_NOTE_EVENTS("constexpr", three, "atomic");
  BOOST_TEST(Twice(three) == 6);
  ExpectCounts("constexpr", {{"call", 1}, {"sum 3", 3}, {"atomic", 3}});
}

BOOST_AUTO_TEST_CASE(CountsSaturateAndRecoverAfterAReset) {
  const auto note = [](std::uint64_t count) { PERFTRACK_NOTE_EVENTS("large", count, "k"); };
  note(UINT64_MAX - 2);
  note(1);
  BOOST_TEST(TakeSnapshot().Count("large", "k") == UINT64_MAX - 1);
  for (int i = 0; i < 4; ++i) note(INT64_MAX);
  PERFTRACK_NOTE_EVENT("large", "k");
  BOOST_TEST(TakeSnapshot().Count("large", "k") == UINT64_MAX);
  Reset();
  note(INT64_MAX);
  note(INT64_MAX);
  BOOST_TEST(TakeSnapshot().Count("large", "k") == UINT64_MAX - 1);
}

BOOST_AUTO_TEST_CASE(RecordsCarryTheirModule) {
  PERFTRACK_NOTE_EVENT("modules", "key");
  NoteInOtherModule();
  const Snapshot snapshot = TakeSnapshot();
  BOOST_TEST(snapshot.Count("modules", "key") == 2U);
  BOOST_REQUIRE(snapshot.size() == 2U);
  BOOST_TEST(snapshot.records()[0].module == "other");
  BOOST_TEST(snapshot.records()[1].module == program_invocation_short_name);
}

BOOST_AUTO_TEST_CASE(AWatchSeesGrowthThroughAReset) {
  PERFTRACK_NOTE_EVENTS("watched", 5, "k");
  const Watch watch;
  PERFTRACK_NOTE_EVENT("watched", "k");
  PERFTRACK_NOTE_VALUE("sizes", 7, "k");
  Reset();
  std::thread([] { PERFTRACK_NOTE_EVENTS("watched", 2, "j"); }).join();
  PERFTRACK_NOTE_VALUE("sizes", 7, "k");
  BOOST_TEST(watch.Count("watched", "k") == 1U);
  BOOST_TEST(watch.Total("watched") == 3U);
  BOOST_TEST(watch.Count("sizes", "k") == 2U);
  BOOST_TEST(TakeSnapshot().Total("watched") == 2U);
}

BOOST_AUTO_TEST_CASE(AWatchAnswersOnlyWhileRecording) {
  const Watch watch;
  PERFTRACK_NOTE_EVENT("watched", "k");
  SetTracking(false);
  BOOST_TEST(!IsRecording());
  BOOST_CHECK_THROW(watch.Count("watched", "k"), Error);
  BOOST_CHECK_THROW(watch.Total("watched"), Error);
  SetTracking(true);
  BOOST_TEST(IsRecording());
  BOOST_TEST(watch.Total("watched") == 1U);
}

BOOST_AUTO_TEST_CASE(ErrnoIsKept) {
  std::thread([] {
    errno = EDOM;
    PERFTRACK_NOTE_EVENT("errno", "new ", typeid(std::string), 1.5);
    PERFTRACK_NOTE_VALUE("errno", -1, "v");
    { PERFTRACK_TIME_SCOPE("errno", "t"); }
    PERFTRACK_NOTE_EVENT("errno", errno == EDOM);
  }).join();
  BOOST_TEST(TakeSnapshot().Count("errno", "true") == 1U);
}

BOOST_AUTO_TEST_CASE(CostsAreMeasuredOnlyWhereNeededAndCanBeSet) {
  PERFTRACK_NOTE_EVENTS(Categories::Exceptions, 1000, "e");
  PERFTRACK_NOTE_EVENTS("priced", 12, "k");
  SetCost("priced", 1s);
  SetCost("priced", 40us);
  const Snapshot snapshot = TakeSnapshot();
  BOOST_TEST(snapshot.Find("priced", "k", Kind::kEvent).Seconds() == 0.00048);
  BOOST_TEST(snapshot.Find("Exceptions", "e", Kind::kEvent).Seconds() > 0);
  BOOST_TEST(snapshot.Total("Exceptions") == 1000U);
  BOOST_REQUIRE(snapshot.origin().prices.size() == 2U);
  BOOST_TEST((snapshot.origin().prices[0].source == CostSource::kMeasured));
  BOOST_TEST((snapshot.origin().prices == TakeSnapshot().origin().prices));
}

BOOST_AUTO_TEST_CASE(ATypicalCostIsOnlyForBuiltInCategoriesWithNoBetterOne) {
  const auto seconds = [](const char* category, const char* key) {
    return TakeSnapshot().Find(category, key, Kind::kEvent).Seconds();
  };
  PERFTRACK_NOTE_EVENT("Methods", "by name");
  BOOST_TEST(TakeSnapshot().origin().prices.empty());
  const Category methods = Categories::Methods;
  PERFTRACK_NOTE_EVENT(methods, "built in");
  BOOST_TEST((seconds("Methods", "built in") > 0 && seconds("Methods", "by name") == 0));
  { PERFTRACK_SAMPLE_SCOPE(Categories::Methods, "measured"); }
  BOOST_TEST(seconds("Methods", "built in") == 0);

  PERFTRACK_NOTE_EVENTS(Categories::Fields, std::uint64_t{1} << 60, "too many");
  BOOST_TEST(seconds("Fields", "too many") == 0);
  BOOST_TEST(Notices().starts_with("Fields has no cost"), Notices());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
