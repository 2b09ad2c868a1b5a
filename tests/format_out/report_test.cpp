// What holds for every format.
#include <boost/test/unit_test.hpp>
#include <locale>
#include <set>
#include <sstream>

#include "perftrack/text/escape.hpp"
#include "tests/format_out/examples.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/random_snapshot.hpp"

namespace perftrack::test {
namespace {

bool SumsModules(const std::string& format) {
  return std::set<std::string>{"stats", "profile", "histogram", "vm"}.contains(format);
}

}  // namespace

BOOST_AUTO_TEST_CASE(UnknownFormatsListTheKnown) {
  CHECK_HAS(ErrorOf([] { Report({}, {.format = "xml"}); }), "'xml'; choose from table, stats,");
  BOOST_TEST(ErrorOf([] { DiffReport({}, {}, {.format = "pprof"}); }) ==
             "unknown diff format 'pprof'; choose from table, json, csv, markdown, html");
}

BOOST_AUTO_TEST_CASE(ModulesAreShownOrRefused) {
  for (const std::string& format : ReportFormats()) {
    const ReportOptions split{.format = format, .by = {Split::kModule}};
    if (SumsModules(format)) {
      CHECK_HAS(ErrorOf([&] { Report(Small(), split); }), "cannot split by module");
    } else if (format != "pprof") {
      CHECK_HAS(Report(Small(), split), "lib.so");
      BOOST_TEST(Contains(Report(Small(), {.format = format}), "lib.so") == (format == "json"));
    }
  }
  for (const std::string& format : DiffFormats()) {
    CHECK_HAS(DiffReport(Small(), {}, {.format = format, .by = {Split::kModule}}), "lib.so");
    BOOST_TEST(!Contains(DiffReport(Small(), {}, {.format = format}), "lib.so"));
  }
}

BOOST_AUTO_TEST_CASE(OutputIgnoresTheLocale) {
  const auto everything = [] {
    std::string all;
    for (const std::string& format : ReportFormats()) all += Report(Small(), {.format = format});
    for (const std::string& format : DiffFormats()) {
      all += DiffReport(Small(), SmallChanged(), {.format = format});
    }
    return all;
  };
  const std::string expected = everything();
  const std::locale old = std::locale::global({std::locale::classic(), new DecimalComma});
  const std::string found = everything();
  std::locale::global(old);
  BOOST_TEST((found == expected));
}

BOOST_AUTO_TEST_CASE(AFailedWriteIsAnError) {
  for (const std::string& format : ReportFormats()) {
    if (format == "vm") continue;  // It has nothing to write here.
    std::ostream broken(nullptr);
    BOOST_CHECK_THROW(WriteReport(Small(), broken, {.format = format}), Error);
  }
}

BOOST_AUTO_TEST_CASE(AnySnapshotGivesCleanText) {
  const auto check = [](const std::string& output, const std::string& format) {
    BOOST_REQUIRE_MESSAGE(text::IsUtf8(output), format);
    const auto is_control = [&](unsigned char byte) {
      return byte < ' ' && byte != '\n' && !(byte == '\r' && format == "csv");
    };
    BOOST_REQUIRE_MESSAGE(std::none_of(output.begin(), output.end(), is_control), format);
  };
  std::mt19937_64 random(6);
  Snapshot before;
  for (std::size_t round = 0; round < 100; ++round) {
    const Snapshot after = round == 0 ? AwkwardEverywhere() : RandomSnapshot(random);
    ReportOptions options{.top = round % 3, .width = round, .call_tree = round % 5 == 0};
    for (const std::string& format : ReportFormats()) {
      options.format = format;
      options.by = round % 2 == 0 && !SumsModules(format) ? Splits{Split::kModule} : Splits();
      if (format != "pprof") check(Report(after, options), format);
    }
    for (const std::string& format : DiffFormats()) {
      options.format = format;
      check(DiffReport(before, after, options), format);
    }
    before = after;
  }
}

BOOST_AUTO_TEST_CASE(PeopleSeeNotices) {
  const Snapshot saturated{{"c", "k", UINT64_MAX}};
  for (const char* format : {"table", "markdown", "html"}) {
    CHECK_HAS(Report(saturated, {.format = format}), "A count saturated");
    CHECK_HAS(DiffReport({}, saturated, {.format = format}), "After: A count saturated");
  }
}

BOOST_AUTO_TEST_CASE(JsonIsTheSavedSnapshot) {
  std::ostringstream saved;
  Save(Small(), saved);
  BOOST_TEST(Report(Small(), {.format = "json"}) == saved.str());
}

BOOST_AUTO_TEST_CASE(TopKeepsTotalsExact) {
  const std::string json = Report(Small(), {.format = "json", .top = 1});
  BOOST_TEST(Through(R"(jq -r '.notices[], (.groups[] | select(.category | test("GC|Phase")) |
                               .module as $in | .records[] | [$in, .key, .count] | join(" "))' in)",
                     json) ==
             "Only the top 1 of each category are named. Keys added up under (other): 3.\n"
             "app (other) 3\napp minor 5\nlib.so minor 4\n"
             "app (other) 3\napp main 1\nlib.so (other) 1\n");
  BOOST_TEST(Report(Small(), {.format = "folded", .top = 1, .call_tree = true}) ==
             "main 4000\nmain;(other) 4000\nmain;(other);(other) 2000\n");

  const std::string stats = Report(Small(), {.format = "stats", .top = 1});
  CHECK_HAS(stats, "Total GC = 12");
  BOOST_TEST(!Contains(stats, "major"));
  const std::string profile = Report(Small(), {.format = "profile", .top = 1});
  CHECK_HAS(profile, "main");
  BOOST_TEST((!Contains(profile, "parse") && !Contains(profile, " (other)\n")));
}

BOOST_AUTO_TEST_CASE(TheCoreReportsGetTheirOptions) {
  const Snapshot snapshot =
      Merge(Small(), Snapshot{{"vm.lines", "a.c:1", 9}, {"vm.functions", "f", 9}});
  std::ostringstream expected;
  DumpStats(snapshot, expected);
  DumpProfile(snapshot, expected, {.divisor = 10});
  DumpDistributions(snapshot, expected);
  DumpVmProfile(snapshot, expected, {.lines = false});
  std::string found;
  for (const char* format : {"stats", "profile", "histogram", "vm"}) {
    found +=
        Report(snapshot, {.format = format, .profile = {.divisor = 10}, .vm = {.lines = false}});
  }
  BOOST_TEST(found == expected.str());
}

BOOST_AUTO_TEST_CASE(JsonDiff) {
  const std::string json = DiffReport(Small(), SmallChanged(), {.format = "json", .top = 3});
  BOOST_TEST(
      Through("jq -c '.left_out, (.changes[] | [.key, .status, .change]), .categories[1]' in",
              json) ==
      R"(1
["minor","changed",9]
["major","vanished",-3]
["full","new",1]
{"category":"Hot","kind":"sampled","status":"changed","before":1000,"after":1000,"change":0,)"
      R"("before_ns":50000,"after_ns":60000,"estimated":true,"margin_ns":2772})"
      "\n");
  CHECK_HAS(DiffReport(Snapshot{{"c", "k", UINT64_MAX}}, {}, {.format = "json"}),
            R"("change":-18446744073709551615)");
  BOOST_TEST(Through("jq '[.changes[].key] | unique | length' in",
                     DiffReport({}, AwkwardEvents(), {.format = "json"})) ==
             std::to_string(AwkwardNames().size()) + "\n");
}

}  // namespace perftrack::test
