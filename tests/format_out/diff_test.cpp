// What a difference shows for each kind, and how reports mark a lower bound.
#include <boost/test/unit_test.hpp>
#include <perftrack/tools/load.hpp>
#include <regex>

#include "tests/format_out/examples.hpp"

namespace perftrack::test {
namespace {

std::string Squeezed(const std::string& table) {
  return std::regex_replace(table, std::regex(" +"), " ");
}

Snapshot Batches(const std::vector<std::int64_t>& sizes) {
  return {Measured({"Write", "bytes", 0, Kind::kValue}, sizes)};
}

BOOST_AUTO_TEST_SUITE(diff_figures)

BOOST_AUTO_TEST_CASE(LargerValuesShowInEveryFormat) {
  const auto in = [](const char* format) {
    return DiffReport(Batches({10, 10}), Batches({80, 80}), {.format = format});
  };
  CHECK_HAS(Squeezed(in("table")),
            " 20 160 +140 +700.0% sum value Write bytes\n"
            " 10 80 +70 +700.0% p50 value Write bytes\n");
  CHECK_HAS(in("markdown"), "| `Write` | `bytes` | 20 | 160 | +140 | +700.0% | sum |");
  CHECK_HAS(in("csv"), "Write,bytes,value,key,changed,2,2,0,,,,,,,20,160,10,80,10,80,10,80,\r\n");
  BOOST_TEST(Through("jq -c '.changes[] | [.sum_before, .sum_after, .p99_after]' in", in("json")) ==
             "[20,160,80]\n");
  CHECK_HAS(in("html"), R"(["+700.0%",700],"sum")");
}

BOOST_AUTO_TEST_CASE(APercentileAloneIsAChange) {
  const Difference diff = Diff(Batches({50, 50}), Batches({1, 99}));
  BOOST_REQUIRE(diff.size() == 1);
  const Change& change = *diff.begin();
  BOOST_CHECK(change.Before(Figure::kSum) == change.After(Figure::kSum));
  BOOST_CHECK(change.Before(Figure::kP99) == 50 && change.After(Figure::kP99) == 99);
  BOOST_CHECK(!change.After(Figure::kTime));
  CHECK_HAS(Squeezed(DiffReport(diff.before(), diff.after(), {})), " 50 99 +49 +98.0% p99 ");
}

BOOST_AUTO_TEST_CASE(EachRowHasTheColourOfItsOwnFigure) {
  const std::string table = Squeezed(DiffReport(Batches({10, 10}), Batches({90}), {.color = true}));
  CHECK_HAS(table, "\x1b[31m 20 90 +70 +350.0% sum ");
  CHECK_HAS(table, "\x1b[32m 2 1 -1 -50.0% count ");
}

BOOST_AUTO_TEST_CASE(ATimeThatOneSideLacksIsNoChange) {
  const auto scope = [](Int128 ns) {
    const Measures measures{.self_ns = ns, .estimate_ns = ns, .variance = ns};
    return Snapshot{{"c", "k", 5, Kind::kSampled, "", std::make_shared<Measures>(measures)}};
  };
  const std::string table = Squeezed(DiffReport(scope(10'000'000), scope(0), {.color = true}));
  CHECK_HAS(table, "~10.0ms time sampled c k");
  BOOST_TEST(!Contains(table, "\x1b[32m"), table);
}

BOOST_AUTO_TEST_CASE(ASmallKeyThatChangedMuchIsNotLeftOut) {
  const Snapshot before{{"c", "a", 90'000}, {"c", "b", 80'000}, {"c", "rare", 2}};
  const Snapshot after{{"c", "a", 99'000}, {"c", "b", 88'000}, {"c", "rare", 200}};
  const std::string table = Squeezed(DiffReport(before, after, {.top = 1}));
  CHECK_HAS(table, "2 keys left out.");
  CHECK_HAS(table, " 2 200 +198 +9900.0% count event c rare\n");
  BOOST_TEST(!Contains(table, "c b\n"));
}

BOOST_AUTO_TEST_CASE(EveryReportTellsOfALowerBound) {
  const Snapshot late{{.category = "c", .key = "late", .count = 7, .lower_bound = true},
                      {"c", "early", 7},
                      {"c", "(other)", 3}};
  for (const std::string& format : ReportFormats()) {
    if (format == "json" || format == "pprof") continue;
    std::string said;
    const std::string report =
        Report(late, {.format = format, .warn = [&](std::string_view line) { said += line; }});
    CHECK_HAS(said + report, "has only a lower bound");
  }
  CHECK_HAS(Through("gunzip <in", Report(late, {.format = "pprof"})), R"("late" in c)");
  CHECK_HAS(Report(late, {}), "\n  >=7 ");
  CHECK_HAS(Report(late, {.format = "csv"}), "c,late,event,7,,,,,,,,,,,,,,,1\r\n");
  CHECK_HAS(Report(late, {.format = "html"}), R"([["late"],[[">=7",7])");
  CHECK_HAS(Squeezed(DiffReport({{"c", "late", 9}}, late, {})), " 9 >=7 count ");

  const TempDir dir;
  WriteFile(dir / "dump", Report(late, {.format = "stats"}));
  BOOST_CHECK(Load(dir / "dump", {.from = "stats"}) == late);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
