#include <array>
#include <perftrack/dump.hpp>

#include "tests/format_in/loading.hpp"
#include "tests/support/random_snapshot.hpp"
#include "tests/support/scopes_snapshot.hpp"

namespace perftrack::test {
namespace {

const LoadOptions kStats{.from = "stats"};

std::string Dumped(const Snapshot& snapshot) {
  std::ostringstream out;
  DumpStats(snapshot, out);
  return out.str();
}

// All but the line that says where the costs came from.
std::string WithoutCostsLine(std::string dump) {
  const std::size_t start = dump.rfind("\nCosts:");
  return dump.erase(start, dump.find('\n', start + 1) - start);
}

BOOST_AUTO_TEST_SUITE(stats)

BOOST_AUTO_TEST_CASE(TheDlrsDumpGivesItsCountsAndCosts) {
  const Snapshot counts{{"Temporary", "System.Collections.Generic.List`1[System.Int32]", 1},
                        {"Temporary", "7", 2},
                        {"Exceptions", "System.ArgumentException", 3},
                        {"Fields", "Slot", 2},
                        {"Methods", "m", 1000},
                        {"Binding", "a", 1},
                        {"Binding", "b", 2},
                        {"Count", "Ruby: hit", 1}};
  const Snapshot expected = WithCosts(counts, CostModel::Dlr());
  const Snapshot loaded = Load(DataPath("dlr.txt"), kStats);
  BOOST_CHECK(std::equal(loaded.begin(), loaded.end(), expected.begin(), expected.end()));
  BOOST_TEST(loaded.origin().prices.size() == 3U);
  for (const Price& price : loaded.origin().prices) BOOST_CHECK(price.source == CostSource::kFile);
}

BOOST_AUTO_TEST_CASE(HowItWasSavedMakesNoDifference) {
  const std::string dump = Data("dlr.txt");
  const Snapshot clean = LoadText(dump, kStats);
  for (const std::string& text :
       {AsOnWindows(dump), dump.substr(1, dump.size() - 2),
        boost::replace_all_copy(dump, "\n", "\n\n"), boost::replace_all_copy(dump, "\n\n", "\n"),
        boost::replace_all_copy(dump, "\n", " \n"), Edited(dump, "~0.005", "~0,005"),
        Edited(dump, " (throwtime", "  (throwtime")}) {
    BOOST_CHECK(LoadText(text, kStats) == clean);
  }
}

BOOST_AUTO_TEST_CASE(AMarginMakesNoDifference) {
  const std::string dump = Data("dlr.txt");
  for (const std::string margin : {"    ", "> ", "12:00:01.5 "}) {
    const std::string quoted = boost::replace_all_copy(dump, "\n", "\n" + margin);
    BOOST_CHECK(LoadText(quoted, kStats) == LoadText(dump, kStats));
    BOOST_CHECK(LoadText(boost::replace_all_copy(quoted, "> \n", ">\n"), kStats) ==
                LoadText(dump, kStats));
  }
}

BOOST_AUTO_TEST_CASE(NewsOfALossSurvivesTheSkippedReports) {
  SnapshotBuilder builder;
  builder.Add(Record{"c", "k", 1, Kind::kTimer});
  builder.Add(Origin{.notices = {"Counts are missing: the disk was full."}});
  std::ostringstream out;
  DumpStats(builder.Build(), out);
  BOOST_TEST(LoadText(out.str(), kStats).origin().counts_missing);
}

BOOST_AUTO_TEST_CASE(EmptyCategoriesNeedNoTotal) {
  const std::string dump = Data("dlr.txt");
  const std::string empty = "Category : Compiler\n\nCategory : Rules\n\n";
  for (const std::string next :
       {"Category : Temp", "Category : Fields", "\n---- Performance Sum"}) {
    BOOST_CHECK(LoadText(Edited(dump, next, empty + next), kStats) == LoadText(dump, kStats));
  }
}

BOOST_AUTO_TEST_CASE(DumpsAmongOtherOutputAddUp) {
  const std::string dump = Data("dlr.txt");
  const Snapshot one = LoadText(dump, kStats);
  const std::string other = "Note: not ours\nCategory : x\nrow 5\nTotal x = 5\n";
  BOOST_CHECK(LoadText(other + dump + other + dump + dump, kStats) == Merge({one, one, one}));
}

BOOST_AUTO_TEST_CASE(OnlyOurOwnDumpsHaveEscapes) {
  const std::string dump = Edited(Data("dlr.txt"), "Slot", "C:\\temp");
  BOOST_TEST(LoadText(dump, kStats).Count("Fields", "C:\\temp") == 2U);
  BOOST_TEST(LoadText(dump + "Costs: set\n", kStats).Count("Fields", "C:\temp") == 2U);
}

BOOST_AUTO_TEST_CASE(AnImportedDumpReportsTheSameAgain) {
  const std::array names{"",
                         " ",
                         "calls",
                         "field",
                         "Fields",
                         "Methods",
                         "a = 1",
                         "stage 2",
                         "Category : x",
                         "Known Times: 1",
                         "\\n\n\xff",
                         "a (time = ~1 secs)",
                         "---- Performance Details ----"};
  SnapshotBuilder builder;
  std::uint64_t count = 0;
  for (const char* category : names) {
    for (const char* key : names) builder.Add(Record{category, key, ++count});
  }
  builder.Add(Record{"full", "", UINT64_MAX});
  builder.Add(Origin{.notices = {"A limit\twas met."}});
  const Snapshot original = builder.Build();
  const std::string dump =
      Dumped(WithCosts(original, CostModel::Dlr().Set("field", std::chrono::microseconds(40))));
  const Snapshot loaded = LoadText(dump, kStats);
  BOOST_TEST(WithoutCostsLine(Dumped(loaded)) == WithoutCostsLine(dump));
  BOOST_TEST(loaded.Notices() == original.Notices(), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(EventsSurviveWhateverTheirBytesAndWhateverFollows) {
  std::mt19937_64 random(8);
  for (int i = 0; i < 100; ++i) {
    const Snapshot all = Merge(RandomSnapshot(random), {{"a", "a", 1}}).SumModules();
    const Snapshot events = all.Select([](const Record& r) { return r.kind == Kind::kEvent; });
    const Snapshot loaded = LoadText(Dumped(all), kStats);
    for (const Record& r : loaded) BOOST_TEST(all.Count(r.category, r.key) != 0U);
    for (const Record& r : events) BOOST_TEST(loaded.Count(r.category, r.key) == r.count);
  }
}

BOOST_AUTO_TEST_CASE(ScopesComeBackAsEventsWithTheirCategorysTime) {
  const Snapshot loaded = LoadText(Dumped(ScopesSnapshot()), kStats);
  BOOST_TEST(loaded.Total("Fields") == 409U);
  BOOST_TEST(loaded.Find("Methods", "call", Kind::kEvent).Seconds() == 5e-6);

  const auto day = std::make_shared<Measures>(Measures{.self_ns = 86'400'000'000'000});
  const Snapshot slow = LoadText(Dumped({{"a", "main", 1, Kind::kTimer, "", day}}), kStats);
  BOOST_TEST(slow.Total("a") == 1U);
  BOOST_CHECK(Says(slow.Notices().at(0), "line 10: the time is skipped"));
}

BOOST_AUTO_TEST_CASE(ReportsThatAreSkippedGetOneWarning) {
  const Snapshot both{{"a", "a", 1}, {"a", "a", 1, Kind::kTimer}};
  const auto notices = LoadText(Dumped(both), kStats).Notices();
  BOOST_REQUIRE(notices.size() == 1);
  BOOST_CHECK(Says(notices[0], "input: line 15: timers, distributions"));
}

BOOST_AUTO_TEST_CASE(WhatHasNoCostGetsThisMachines) {
  const std::string dump = Edited(Data("dlr.txt"), " (calltime = ~0.0051442355 secs)", "");
  const Snapshot loaded = LoadText(dump, kStats);
  const Price& price = loaded.origin().prices.at(2);
  BOOST_CHECK(price.category == "Methods" && price.source == CostSource::kReader);
  BOOST_TEST(price.lowest_fs == CostModel::Measured().prices()[2].lowest_fs);
  BOOST_CHECK(loaded.records("Methods")[0].cost_fs == Int128{1000} * price.lowest_fs);
}

BOOST_AUTO_TEST_CASE(ADamagedDumpIsRefused) {
  const std::string dump = Data("dlr.txt");
  const auto refused = [&](const char* from, const char* to, const char* cause) {
    return Refused(Edited(dump, from, to), cause, kStats);
  };
  BOOST_CHECK(refused("a 1\n", "", R"(line 27: the rows of "Binding" add up to 2, but the sum)"));
  BOOST_CHECK(refused("Total Count = 1\n", "", R"(the summary lacks "Count")"));
  BOOST_CHECK(refused("a 1\n", "a\x1b\n", R"(line 18: expected "KEY COUNT", but found "a\x1b")"));
  BOOST_CHECK(refused("Total Count", "Total Rules", R"(a total for "Rules", but)"));
  BOOST_CHECK(refused("a 1\n", "a -1\n", "line 18: "));
  BOOST_CHECK(refused("Category : Temporary\n", "", R"(line 4: expected "Category : NAME")"));
  BOOST_CHECK(refused("~0.005", "~x", "line 27: expected"));
  BOOST_CHECK(refused("~0.005", "~-0.005", "line 27: the cost of Methods"));
  BOOST_CHECK(refused("Details", "", "whose start is missing"));
  for (const char* last : {"Slot 2\n", "Total Temporary = 3\n"}) {
    const std::string part = dump.substr(0, dump.find(last)) + last;
    BOOST_CHECK(Refused(part, "the dump that starts on line 2 is cut short", kStats));
    BOOST_CHECK(Refused(part + dump, "the dump that starts on line 2 is cut short", kStats));
  }
  BOOST_CHECK(Refused("other output\n", "has no \"---- Performance Details", kStats));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
