// Who, when and per what, in the tables that every format for people draws.
#include <boost/test/unit_test.hpp>

#include "tests/format_out/examples.hpp"
#include "tests/format_out/split_examples.hpp"

namespace perftrack::test {
namespace {

Snapshot WithoutSeries() { return Cache().By({Split::kProcess, Split::kThread, Split::kStack}); }

std::string Table(const Snapshot& snapshot, const ReportOptions& options = {}) {
  return Words(Report(snapshot, options));
}

// An event in the category "c".
Snapshot Event(const char* key, std::uint64_t count, const Context& context) {
  return {{.category = "c", .key = key, .count = count, .context = &context}};
}

std::string Chain(const std::string& function, int frames) {
  std::string stack;
  for (int i = 0; i < frames; ++i) stack += function + std::to_string(i) + '\n';
  return stack;
}

BOOST_AUTO_TEST_SUITE(split_tables)

BOOST_AUTO_TEST_CASE(TheRowsOfAKeyStayTogether) {
  const std::string table = Table(WithoutSeries(), {.by = {Split::kThread}});
  CHECK_HAS(table, R"(
count share cum. thread key
600 50.0% 50.0% worker #1 lookup
200 16.7% 66.7% scanner #1 lookup
200 16.7% 83.3% worker #2 lookup
180 15.0% 98.3% scanner #1 miss
20 1.7% 100.0% worker #1 miss
)");
  CHECK_HAS(table, "calls thread timer\n180us 90.0% 180us 180 scanner #1 load\n");
}

BOOST_AUTO_TEST_CASE(AThreadWithoutTheKeyCountsAsZero) {
  const std::string table = Table(WithoutSeries(), {.by = {Split::kThread}});
  CHECK_HAS(table, R"(
Cache: count across 3 threads
min mean max max in key
200 333.3 600 worker #1 lookup
0 66.7 180 scanner #1 miss
)");
  CHECK_HAS(table, "Disk: sum across 2 threads\nmin mean max max in key\n160 4580.0 9000 ");
  CHECK_HAS(table, "Store: time across 2 threads\nmin mean max max in key\n20.0us 100us 180us ");
  const Snapshot ranks = Merge(Event("k", 1, {.process = "a"}), Event("k", 4, {.process = "b"}));
  CHECK_HAS(Table(ranks, {.by = {Split::kProcess}}), "c: count across 2 processes\n");
}

BOOST_AUTO_TEST_CASE(ACallTreeHasNoScopesOrStacks) {
  CHECK_HAS(Table(Cache(), {.by = {Split::kScope, Split::kStack}}),
            "self calls timer\n200us 100.0% 200us 200 load\n");
}

BOOST_AUTO_TEST_CASE(EachCallerHasItsOwnRatio) {
  CHECK_HAS(Table(Per(WithoutSeries(), "Cache/lookup"), {.by = {Split::kStack}}), R"(
200 16.7% 0.200 miss
200 16.7% 0.200 cache.cpp:12 · Get
180 15.0% 0.900 scan.cpp:30 · · Scan
180 15.0% 0.900 main.cpp:5 · · · main
20 1.7% 0.0250 serve.cpp:20 · · Serve
)");
}

BOOST_AUTO_TEST_CASE(ADeepChainDoesNotUseUpTheRows) {
  const std::string wrappers = Chain("Wrap", 40) + "Get";
  const std::string guilty = Chain("Outer", 40) + "Guilty\n" + wrappers;
  const std::string innocent = Chain("Outer", 40) + "Innocent\n" + wrappers;
  const Snapshot snapshot =
      Merge(Event("miss", 90, {.stack = guilty}), Event("miss", 10, {.stack = innocent}));
  CHECK_HAS(Table(snapshot, {.top = 9, .by = {Split::kStack}}), R"(
100 100.0% miss
100 100.0% · Get
100 100.0% · · Wrap39
100 100.0% · · · Wrap38
100 100.0% · · · · Wrap37 (+37 frames)
90 90.0% · · · · · Guilty
90 90.0% · · · · · · Outer39
90 90.0% · · · · · · · Outer38
90 90.0% · · · · · · · · Outer37
10 10.0% · · · · · Innocent
114 frames left out.
)");
}

BOOST_AUTO_TEST_CASE(ALongFunctionIsShortenedAndKeepsItsLine) {
  const std::string function =
      "std::map<std::basic_string<char>, std::vector<int>, std::less<void>>::operator<<(int)";
  const std::string stack = function + "\tinclude/map.h:77";
  const Snapshot snapshot = Event("k", 1, {.stack = stack});
  CHECK_HAS(Table(snapshot, {.by = {Split::kStack}, .width = 60}),
            " map.h:77 · std::map<…>::operator<<(int)\n");
  CHECK_HAS(Table(snapshot, {.top = 0, .by = {Split::kStack}}), function);
}

BOOST_AUTO_TEST_CASE(TheDearestThrowerComesFirst) {
  SnapshotBuilder builder;
  const Context often{.stack = "Often"};
  const Context dear{.stack = "Dear"};
  builder.Add({.category = "E", .key = "k", .count = 9, .cost_fs = 9'000'000, .context = &often});
  builder.Add({.category = "E", .key = "k", .count = 1, .cost_fs = 91'000'000, .context = &dear});
  builder.Add(Origin{.prices = {{"E", CostSource::kInPlace}}});
  CHECK_HAS(Table(builder.Build(), {.by = {Split::kStack}}),
            "\n~91ns 91.0% 1 · Dear\n~9ns 9.0% 9 · Often\n");
}

BOOST_AUTO_TEST_CASE(ASparklineSpreadsEachIntervalOverItsTime) {
  const std::string table = Report(Cache(), {});
  CHECK_HAS(table, " ▅▅▅▅████▅▅▅▅▅▅▅▅  lookup\n");
  CHECK_HAS(table, " ▂▂▂▂████▁▁▁▁▁▁▁▁  miss\n");
  const Snapshot overlapping = Merge(Event("k", 20, {.interval = "0.000-2.000"}),
                                     Event("k", 10, {.interval = "1.000-2.000"}));
  CHECK_HAS(Report(overlapping, {}), " ▅▅▅▅▅▅▅▅████████  k\n");
}

BOOST_AUTO_TEST_CASE(IntervalsComeInOrderOfTime) {
  const std::string table = Table(Cache(), {.by = {Split::kInterval}});
  CHECK_HAS(table, R"(
count per sec interval key
200 200 0.000-1.000 lookup
400 400 1.000-2.000 lookup
400 200 2.000-4.000 lookup
20 20 0.000-1.000 miss
)");
  CHECK_HAS(table, "p50 p99 max interval key\n20 20 160 8 8 8 8 8 0.000-1.000 bytes\n");
  const Snapshot late = Merge(Event("k", 1, {.interval = "9.000-10.000"}),
                              Event("k", 2, {.interval = "10.000-14.000"}));
  CHECK_HAS(Table(late, {.by = {Split::kInterval}}),
            "\n1 1 9.000-10.000 k\n2 0.500 10.000-14.000 k\n");
}

BOOST_AUTO_TEST_CASE(EveryFigureThatAddsUpIsDivided) {
  const std::string table = Table(Per(WithoutSeries(), "Cache/lookup"));
  CHECK_HAS(table, "cum. per Cache/lookup sum sum per Cache/lookup min ");
  CHECK_HAS(table, "\n200 100.0% 100.0% 0.200 9160 9.16 ");
  CHECK_HAS(table, "\n200us 100.0% 200ns 200 0.200 ");
  CHECK_HAS(table, "Ratios are per Cache/lookup, which has a count of 1000.");
  const std::string by_thread = Table(Per(WithoutSeries(), "Cache/miss"), {.by = {Split::kThread}});
  CHECK_HAS(by_thread, "% 30 worker #1 lookup\n");
  CHECK_HAS(by_thread, "% worker #2 lookup\n");
}

BOOST_AUTO_TEST_CASE(ADiffComparesTheRatios) {
  const auto run = [](std::uint64_t lookups, std::uint64_t misses) {
    return Per({{"c", "lookup", lookups}, {"c", "miss", misses}}, "c/lookup");
  };
  const std::string table = Words(DiffReport(run(100, 10), run(400, 20), {.color = true}));
  CHECK_HAS(table, "Keys, with ratios per c/lookup");
  CHECK_HAS(table, "\x1b[32m 10 20 +10 0.100 0.0500 -50.0% count event c miss");
  CHECK_HAS(table, "\n100 400 +300 1 1 count event c lookup\n");
}

BOOST_AUTO_TEST_CASE(ADiffNamesEverySplit) {
  const Snapshot cache = WithoutSeries();
  const std::string table =
      Words(DiffReport(cache, Merge(cache, cache), {.by = {Split::kThread, Split::kStack}}));
  CHECK_HAS(table, " category thread key stack\n");
  CHECK_HAS(table, "\n180 360 +180 +100.0% count event Cache scanner #1 miss main | Scan | Get\n");
}

BOOST_AUTO_TEST_CASE(TheOrderChoosesTheTopRowsAndTheirShares) {
  const Snapshot sizes{Measured({"v", "n10", 0, Kind::kValue}, {1, 1, 1}),
                       Measured({"v", "n9", 0, Kind::kValue}, {97})};
  CHECK_HAS(Table(sizes, {.top = 1}), " n10\n1 row left out");
  CHECK_HAS(Table(sizes, {.top = 1, .sort = Order::kName}), " n9\n1 row left out");
  CHECK_HAS(Table(sizes, {.top = 1, .sort = Order::kSum}), "\n97 97.0% 97.0% 1 97 ");
  CHECK_HAS(Table(sizes, {.width = 24, .sort = Order::kP99}), "\ncount sum p99 key\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
