#include <fmt/format.h>

#include <perftrack/tools.hpp>

#include "tests/format_in/loading.hpp"

namespace perftrack::test {
namespace {

const LoadOptions kLlvm{.from = "llvm"};

// Laid out as LLVM does it.
std::string Table(std::string_view rows) {
  return fmt::format("==={0:-<73}===\n{0:26}... Statistics Collected ...\n==={0:-<73}===\n\n{1}\n",
                     "", rows);
}

const std::string kTable = Table(
    "1041 my-fold   - Number of sums folded\n"
    "   7 API Notes - # of a - b pairs\n"
    "   2 terse     - \n");

Snapshot TableCounts() {
  return {{"my-fold", "Number of sums folded", 1041},
          {"API Notes", "# of a - b pairs", 7},
          {"terse", "", 2}};
}

BOOST_AUTO_TEST_SUITE(llvm)

BOOST_AUTO_TEST_CASE(RealOutputHasCountsAndTimers) {
  const Snapshot stats = Load(DataPath("clang.stats"), kLlvm);
  BOOST_TEST(stats.Count("file-search", "NumDirLookups") == 10U);
  BOOST_TEST(stats.Total("file-search") == 25U);
  BOOST_CHECK(stats.Find("time", "regalloc.seed.wall", Kind::kTimer).measures->cycles == 4292);
  BOOST_CHECK(stats.Find("time", "regalloc.seed.user", Kind::kTimer).measures->values.sum() ==
              4000);
  BOOST_TEST(stats.Total("time", Kind::kTimer) == 3U);
}

BOOST_AUTO_TEST_CASE(RepeatedNamesAndObjectsAddUp) {
  const std::string text = "{\n\t\"a.b.c\": 1,\n\t\"a.b.c\": 2\n}\n\n{\n\n}\n{\"a.b.c\": 4}";
  BOOST_CHECK((LoadText(AsOnWindows(text), kLlvm) == Snapshot{{"a", "b.c", 7}}));
}

BOOST_AUTO_TEST_CASE(MalformedTextIsNamed) {
  const auto refused = [](const std::string& rest, const char* cause) {
    return Refused("{\"a.b\": 1}\n{\n" + rest, cause, kLlvm);
  };
  BOOST_CHECK(refused("\"a.b\": 1.5\n}\n", "input: line 3, column 1: expected a whole number"));
  BOOST_CHECK(refused("\"ab\": 1\n}\n", "input: line 3, column 1: expected a name such as"));
  BOOST_CHECK(refused("\"time.a.wall\": 1e10\n}\n", "fits in 64 bits"));
  BOOST_CHECK(refused("\"a.b\": 1", "input: line 3, column 9: the JSON is cut short"));
  BOOST_CHECK(refused("", "the JSON is cut short"));
  BOOST_CHECK(refused("}\n\"a.b\": 1\n}\n", "is outside any JSON object"));
  BOOST_CHECK(refused("\"a.MaxB\": 9223372036854775808}", R"(the value of "MaxB" is over)"));
  BOOST_CHECK(Refused("{\n\"a.b\": null,\n\"a.c\": 1\n}\n", "line 2, column 1: expected", kLlvm));
  BOOST_CHECK(Refused("\n", "has neither", kLlvm));
}

BOOST_AUTO_TEST_CASE(JsonIsFoundAmongOtherOutput) {
  const std::string other = "int main()\n{\n}\n{\"level\": 1}\n1 warning generated.\n";
  const std::string text = other + "{\n\t\"a.b\": 1\n}\n" + other + kTable + "{\"a.b\": 2}\n{";
  BOOST_CHECK(LoadText(text, kLlvm) == Merge(TableCounts(), {{"a", "b", 3}}));
  BOOST_CHECK(LoadText("{\n\n}\n", kLlvm) == Snapshot());
}

BOOST_AUTO_TEST_CASE(ARealTableIsKeyedByDescription) {
  const Snapshot expected{{"file-search", "Number of directory cache misses.", 9},
                          {"file-search", "Number of directory lookups.", 10},
                          {"file-search", "Number of file cache misses.", 3},
                          {"file-search", "Number of file lookups.", 3}};
  BOOST_CHECK(Load(DataPath("clang-stats.txt"), kLlvm) == expected);
}

BOOST_AUTO_TEST_CASE(HowATableWasPastedMakesNoDifference) {
  const auto replaced = [](const char* from, const char* to) {
    return boost::replace_all_copy(kTable, from, to);
  };
  const std::string unended(kTable, 0, kTable.size() - 2);
  for (const std::string& text :
       {kTable, AsOnWindows(kTable), unended, "3 runs - all slow:\n```\n" + unended + "\n```\n",
        replaced("\n", "\n\n"), replaced("\n", "\n    "), replaced("\n", "\n> "),
        replaced("  ", " "), replaced(" ", "\xc2\xa0"),
        Edited(replaced("\n", "\n12:00:09 "), "09 1041", "10 1041"),
        Edited(kTable, "folded\n", "folded\n[2/9] Building b.o\n")}) {
    BOOST_TEST_CONTEXT(text) { BOOST_CHECK(LoadText(text, kLlvm) == TableCounts()); }
  }
}

BOOST_AUTO_TEST_CASE(TablesAddUp) {
  const std::string text = kTable + "2 warnings generated.\n" + Table("1 terse -\n") + kTable;
  BOOST_CHECK(LoadText(text, kLlvm) == Merge({TableCounts(), TableCounts(), {{"terse", "", 1}}}));
}

BOOST_AUTO_TEST_CASE(OtherOutputThatLooksLikeARowIsSkippedWithOneWarning) {
  const Snapshot loaded = LoadText(kTable + "12 | x = a - b;\n3 tests - failed\n", kLlvm);
  BOOST_TEST(loaded.size() == 3U);
  BOOST_REQUIRE(loaded.Notices().size() == 1);
  BOOST_CHECK(Says(loaded.Notices().at(0), R"(line 9: "12 | x = a - b;" and any more)"));
}

BOOST_AUTO_TEST_CASE(ADamagedOrMissingTableIsNamed) {
  for (const char* count : {"1,041", "10.41", "-1041", "1e3", "18446744073709551616"}) {
    BOOST_CHECK(Refused(Edited(kTable, "1041", count), "line 5: the count", kLlvm));
  }
  BOOST_CHECK(Refused("41 my-fold - Number of sums folded\n", "Statistics Collected", kLlvm));
  BOOST_CHECK(Refused("Statistics are disabled.  Build with asserts\n", "keeps no stat", kLlvm));
}

BOOST_AUTO_TEST_CASE(AMaximumOfTwoFilesIsTheHigherAlsoAfterSaving) {
  const TempDir dir;
  WriteFile(dir / "a", R"({"sroa.MaxPartitionsPerAlloca": 4, "sroa.NumPromoted": 4})");
  WriteFile(dir / "b", R"({"sroa.MaxPartitionsPerAlloca": 6, "sroa.NumPromoted": 6})");
  const Snapshot both = Load(dir.path(), kLlvm);
  const Record maximum = both.Find("sroa", "MaxPartitionsPerAlloca", Kind::kValue);
  BOOST_REQUIRE(maximum.count == 2);
  BOOST_TEST(maximum.measures->values.max() == 6);
  BOOST_TEST(both.Total("sroa", Kind::kEvent) == 10U);
  const auto saved = [&](const char* name) { return LoadText(Json(Load(dir / name, kLlvm))); };
  BOOST_CHECK(Merge(saved("a"), saved("b")) == both);
}

BOOST_AUTO_TEST_CASE(MaximaHaveNoSumToShowOrToTripAGate) {
  const auto two = [](int a, int b) {
    return LoadText(fmt::format(R"({{"p.MaxUses": {}}}{}{{"p.MaxUses": {}}})", a, '\n', b), kLlvm);
  };
  BOOST_TEST(Gate("5").Judge(two(4, 6), two(6, 6)).status() == 0);
  BOOST_TEST(Gate("5", {.on = {Figure::kMax}}).Judge(two(6, 6), two(2, 10)).status() == 1);
  std::ostringstream out;
  WriteReport(two(4, 6), out, {.format = "csv"});
  BOOST_CHECK(Says(out.str(), "p,MaxUses,value,2,,4,6,"));
  WriteReport(two(4, 6), out);
  WriteDiff(two(4, 6), two(6, 6), out);
  BOOST_TEST(!Contains(out.str(), " 10 "), out.str());
}

BOOST_AUTO_TEST_CASE(AMarginsNumbersMayGrowWider) {
  const Snapshot rows{{"p", "a", 41}, {"p", "b", 7}};
  BOOST_CHECK(
      LoadText("[9.99s] ... Statistics Collected ...\n[10.01s] 41 p - a\n[100.5s]  7 p - b\n",
               kLlvm) == rows);
  BOOST_CHECK(
      LoadText("  8\t... Statistics Collected ...\n  9\t41 p - a\n 10\t 7 p - b\n", kLlvm) == rows);
}

BOOST_AUTO_TEST_CASE(JoinedFilesMayEachHaveAByteOrderMark) {
  const std::string file = AsOnWindows("{\n\"a.b\": 1\n}\n");
  BOOST_TEST(LoadText(file + file, kLlvm).Count("a", "b") == 2U);
}

BOOST_AUTO_TEST_CASE(AnEmptyFileAmongOthersMeansMissingCounts) {
  const TempDir dir;
  WriteFile(dir / "a", R"({"a.b": 1})");
  WriteFile(dir / "b", "");
  const Origin origin = Load(dir.path(), kLlvm).origin();
  BOOST_TEST(origin.counts_missing);
  BOOST_CHECK(Says(origin.notices.at(0), "/b: is empty"));
}

BOOST_AUTO_TEST_CASE(MaximaAndRatiosAreToldFromCountsOfLimitsReached) {
  const auto kind_of = [](const char* pass, const char* key) {
    const Snapshot json = LoadText(fmt::format(R"({{"{}.{}": 5}})", pass, key), kLlvm);
    BOOST_CHECK(LoadText(Table(fmt::format("5 {} - {}\n", pass, key)), kLlvm) == json);
    return json.begin()->kind;
  };
  for (const char* key :
       {"MaxMallocUsage", "ChildrenMaxRSS", "NumGVNMaxIterations", "NegatorMaxDepthVisited",
        "LargestFunctionSize", "NumSourceLinesPerSecond", "Maximum number of uses of a partition",
        "The maximum number of basic blocks in a function.", "The % of reachable basic blocks.",
        "Length of the longest tail call path"}) {
    BOOST_CHECK_MESSAGE(kind_of("pass", key) == Kind::kValue, key);
  }
  for (const char* key : {"NumMinMax", "NumReachedMaxSteps", "MaxBBSpeculationCutoffReachedTimes",
                          "NegatorNumValuesVisited", "Number of scops with maximal loop depth 1"}) {
    BOOST_CHECK_MESSAGE(kind_of("pass", key) == Kind::kEvent, key);
  }
  BOOST_CHECK(kind_of("Constraint solver largest system", "# of disjunctions") == Kind::kValue);
}

BOOST_AUTO_TEST_CASE(TracesBesideTheStatisticsAreSkippedWithAWarning) {
  const TempDir dir;
  WriteFile(dir / "stats-1.json", "{\n\t\"AST.NumDecls\": 12\n}\n");
  WriteFile(dir / "trace-1.csv",
            "Time,Live,IsEntry,EventName,CounterName,CounterDelta,CounterValue\n"
            "40,0,\"entry\",\"typecheck-decl\",\"AST.NumDecls\",12,12\n");
  WriteFile(dir / "trace-2.json", R"({"traceEvents":[{"name":"a.c","dur":5}]})");
  std::vector<std::string> warnings;
  const auto warn = [&](std::string_view message) { warnings.emplace_back(message); };
  const Snapshot expected{{"AST", "NumDecls", 12}};
  BOOST_CHECK(Load(dir.path(), {.from = "llvm", .warn = warn}) == expected);
  BOOST_REQUIRE(warnings.size() == 2);
  BOOST_CHECK(Says(warnings[0], "/trace-1.csv: has neither"));
  BOOST_CHECK(Says(warnings[1], "/trace-2.json: has neither"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
