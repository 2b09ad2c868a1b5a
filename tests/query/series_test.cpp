#include "perftrack/query/series.hpp"

#include <boost/test/unit_test.hpp>
#include <perftrack/tools.hpp>

#include "perftrack/query/interval.hpp"
#include "perftrack/query/remainder.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/random_snapshot.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::test {
namespace {

using namespace std::chrono_literals;
using query::SeriesBuilder;

std::string Counts(const Snapshot& series) {
  std::string text;
  for (const Record& record : series) {
    text.append(PartOf(record, Split::kInterval))
        .append(" ")
        .append(std::to_string(record.count)) += ", ";
  }
  return text;
}

// Saturated counts cannot be taken apart.
Snapshot ModestSnapshot(std::mt19937_64& random) {
  return RandomSnapshot(random).Select([](const Record& record) { return record.count < 1 << 20; });
}

}  // namespace

// The readings need not agree with the last figures at all.
BOOST_AUTO_TEST_CASE(ASeriesAddsUpToTheLastFigures) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 100; ++round) {
    SeriesBuilder series(100ms);
    SnapshotBuilder sum;
    for (int reading = 1; reading <= 5; ++reading) {
      const Snapshot added = ModestSnapshot(random);
      if (random() % 4 != 0) sum.Add(added);
      if (random() % 4 != 0) series.Add(random() % 2 == 0 ? "a" : "b", added, false);
      series.Close(reading * 100ms);
    }
    const Snapshot whole = sum.Build();
    series.SettleAll(whole);
    BOOST_REQUIRE(series.Build(550ms).By({Split::kModule}) == whole);
  }
}

BOOST_AUTO_TEST_CASE(EachIntervalHasItsOwnPercentiles) {
  const auto values = [](std::initializer_list<std::int64_t> all) {
    Measures measures;
    for (const std::int64_t value : all) measures.values.Add(value);
    return Snapshot{{"v", "k", all.size(), Kind::kValue, "", std::make_shared<Measures>(measures)}};
  };
  query::Remainder rest(values({1, 2, 3, 50, 60, 70, 100'001, 900'000}));
  BOOST_CHECK(rest.Take(values({1, 2, 3})) == values({1, 2, 3}));
  BOOST_CHECK(rest.Take(values({100'001})) == values({100'001}));
  BOOST_CHECK(rest.Rest() == values({50, 60, 70, 900'000}));
}

BOOST_AUTO_TEST_CASE(ALateReadingHasItsTrueTimeAndARenamedThreadItsPast) {
  const Context unnamed{.thread = "app #2"};
  const Context named{.thread = "worker #2"};
  SeriesBuilder series(100ms);
  series.Add("p", {{.category = "c", .count = 1, .context = &unnamed}}, false);
  series.Close(101ms);
  series.Add("p", {{.category = "c", .count = 2, .context = &named}}, false);
  series.Close(237ms);
  series.SettleAll({{.category = "c", .count = 7, .context = &named}});
  const Snapshot all = series.Build(250ms);
  BOOST_TEST(Counts(all) == "0.000-0.100 1, 0.100-0.237 2, 0.237-0.250 4, ");

  BOOST_TEST(Counts(Window(all, 100ms, 240ms)) == "0.100-0.237 2, ");
  BOOST_TEST(Window(all, 200ms).Total("c") == 4U);
  BOOST_TEST(Window(all, 200ms).Notices().at(0) ==
             "This is only 0.237-0.250 s of a series that has 0.000-0.250 s.");
  BOOST_TEST(ErrorOf([&] { Window(all, 1s); }) ==
             "the window holds no records; the series has them in 0.000-0.250 s");
}

BOOST_AUTO_TEST_CASE(AResetVoidsTheEarlierReadingsOfItsProcessOnly) {
  SeriesBuilder series(100ms);
  series.Add("reset", {{"c", "k", 1000}}, false);
  series.Add("other", {{"c", "k", 1}}, false);
  series.Close(100ms);
  series.Add("reset", {{"c", "k", 20}}, true);
  series.SettleAll({{"c", "k", 21}});
  BOOST_TEST(Counts(series.Build(150ms)) == "0.000-0.100 1, 0.100-0.150 20, ");
  BOOST_TEST(Contains(series.Build(150ms).Notices().at(0), "reset its counts"));
}

BOOST_AUTO_TEST_CASE(ARunOfHoursKeepsFewIntervalsAndItsRate) {
  SeriesBuilder series(100ms);
  std::chrono::milliseconds time = 0ms;
  while (time < 10h) {
    series.Add("p", {{"c", "k", static_cast<std::uint64_t>(series.period().count())}}, false);
    series.Close(time += series.period());
  }
  series.SettleAll({{"c", "k", static_cast<std::uint64_t>(time.count())}});
  const Snapshot all = series.Build(time);
  BOOST_TEST(all.size() <= SeriesBuilder::kMostIntervals);
  BOOST_TEST(all.size() >= SeriesBuilder::kMostIntervals / 2);
  for (const Record& record : all) {
    const auto interval = query::Interval::Parse(PartOf(record, Split::kInterval));
    BOOST_REQUIRE(interval);
    BOOST_TEST(static_cast<std::int64_t>(record.count) == interval->end_ms - interval->start_ms);
  }
}

}  // namespace perftrack::test
