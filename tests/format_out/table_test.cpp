#include <boost/test/unit_test.hpp>
#include <regex>
#include <set>

#include "tests/format_out/examples.hpp"
#include "tests/format_out/split_examples.hpp"

namespace perftrack::test {

BOOST_AUTO_TEST_CASE(TableOfEveryKind) {
  const std::string table = Report(Small(), {});
  CHECK_HAS(table, R"(Categories
           time              count  kind     category
         ~480us  ██████████     12  event    GC
~50.0us ±1.96us  █            1000  sampled  Hot
         10.0us  ▎               5  timer    Phase
                               500  event    Binding
                                 4  value    Heap

GC: 12 events, ~480us
count  share    cum.                time  key
    9  75.0%   75.0%  ██████████  ~360us  minor
    3  25.0%  100.0%  ███▍        ~120us  major

Hot: 1000 sampled calls, ~50.0us ±1.96us
          total   share              calls  timed     self  mean   p50   p99   max  key
~50.0us ±1.96us  100.0%  ██████████   1000      2  ~50.0us  50ns  50ns  50ns  50ns  decode

Phase: 5 calls, 10.0us
 total   share              calls  timed    self    mean     p50     p99     max  key
10.0us  100.0%  ██████████      1      1  4.00us  10.0us  10.0us  10.0us  10.0us  main
6.00us   60.0%  ██████          3      2  4.00us  3.00us  3.00us  3.00us  3.00us  parse
2.00us   20.0%  ██              1      1  2.00us  2.00us  2.00us  2.00us  2.00us  lex
Only the outermost calls of a recursive timer are timed: 2 of 3. Its mean, percentiles and max are of those.

Binding: 500 events
count   share    cum.              key
  500  100.0%  100.0%  ██████████  miss

Heap: 4 values
count   share    cum.              sum  min  mean  p50  p99  max  key
    4  100.0%  100.0%  ██████████  316   -5    79  100  120  120  size

Heap: how often each value came
value  count  share       key
   -5      1  25.0%  ██▌  size
  100      1  25.0%  ██▌  size
  101      1  25.0%  ██▌  size
  120      1  25.0%  ██▌  size

Call tree: 10.0us
 total   share                self  calls  timer
10.0us  100.0%  ██████████  4.00us      1  main
6.00us   60.0%  ██████      4.00us      3  · parse
2.00us   20.0%  ██          2.00us      1  · · lex
)");
  CHECK_HAS(table, "Costs: GC 40.0us per event, set by the program; Hot, Phase measured in place");
}

BOOST_AUTO_TEST_CASE(TimersShowTheirShareOfTimeAndWhichCallsWereTimed) {
  CHECK_HAS(Words(Report(Recursive(), {})), R"(Functions: 13069852 calls, 50.0ms; wall time 60.0ms
total share calls timed self mean p50 p99 max key
41.0ms 82.0% 13069851 3 41.0ms 13.7ms 12.5ms 16.5ms 16.5ms fib
9.00ms 18.0% 1 1 9.00ms 9.00ms 9.00ms 9.00ms 9.00ms setup
Only the outermost calls of a recursive timer are timed: 3 of 13069851.)");
}

BOOST_AUTO_TEST_CASE(TableTellsAFewValuesApart) {
  CHECK_HAS(Words(Report({Measured({"v", "k", 0, Kind::kValue}, {0, 1, 2, 8, 8})}, {})),
            "value count share key\n0 1 20.0% k\n1 1 20.0% k\n2 1 20.0% k\n8 2 40.0% k\n");
}

BOOST_AUTO_TEST_CASE(KeysWhoseValuesDoNotFitAreCounted) {
  const auto key = [](const char* name) {
    return Measured({"v", name, 0, Kind::kValue}, {0, 1, 2});
  };
  CHECK_HAS(Words(Report({key("a"), key("b")}, {.top = 4})), "2 1 33.3% a\n1 key left out.\n");
}

BOOST_AUTO_TEST_CASE(ASmallMeanIsNotZero) {
  std::vector<std::int64_t> flags(996, 0);
  flags.resize(1000, 1);
  CHECK_HAS(Words(Report({Measured({"v", "k", 0, Kind::kValue}, flags)}, {})), " 0.00400 ");
}

BOOST_AUTO_TEST_CASE(AValueThatOnlyItsBucketTellsIsMarked) {
  CHECK_HAS(Report({Measured({"v", "k", 0, Kind::kValue}, {4096, 8192})}, {.format = "html"}),
            R"("few":[["~4.10k","1","50.0%"],["8192",)");
}

BOOST_AUTO_TEST_CASE(HalfATenthRoundsUpInRowsAndNotes) {
  const Snapshot shares{{"c", "a", 1967}, {"c", "b", 23}, {"c", "c", 7}, {"c", "d", 3}};
  CHECK_HAS(Words(Report(shares, {.top = 3})),
            "1967 98.4% 98.4% a\n23 1.2% 99.5% b\n7 0.4% 99.9% c\n"
            "1 row left out, with a count of 3 (0.2%).\n");
}

BOOST_AUTO_TEST_CASE(TableOfChanges) {
  CHECK_HAS(DiffReport(Small(), SmallChanged(), {.top = 3}), R"(Categories
 before    after            change       %  of        cost  kind     category
     12       19                +7  +58.3%  count  ~+280us  event    GC
~50.0us  ~60.0us  ~+10.0us ±2.77us  +20.0%  time            sampled  Hot
    500      500                 0          count           event    Binding
    316      316                 0          sum             value    Heap
 10.0us   10.0us               0ns          time            timer    Phase

Keys
before  after  change         %  of         cost  kind   category  key
     9     18      +9   +100.0%  count   ~+360us  event  GC        minor
     3      0      -3  vanished  count   ~-120us  event  GC        major
     0      1      +1       new  count  ~+40.0us  event  GC        full
1 key left out.
)");
  BOOST_TEST(DiffReport(Small(), Small(), {}) == "Nothing changed.\n");
  BOOST_TEST(Report({}, {}) == "Nothing was recorded.\n");
}

BOOST_AUTO_TEST_CASE(TableSaysWhatItLeftOut) {
  CHECK_HAS(Report(ManyEvents(100), {}), "\n80 rows left out, with a count of ");
  const std::string table = Report(Small(), {.top = 1});
  CHECK_HAS(table, "1 row left out, with a count of 3 (25.0%).\n");
  // The slowest timer stays, though another has more calls.
  BOOST_TEST((Contains(table, "main\n2 rows left out.") && !Contains(table, "parse")));
}

BOOST_AUTO_TEST_CASE(TableRanksByCountThenKey) {
  const Snapshot snapshot =
      Merge(ManyEvents(12'000), Snapshot{{"c", "key 7", std::uint64_t{1} << 60}});
  std::vector<Record> expected(snapshot.begin(), snapshot.end());
  std::stable_sort(expected.begin(), expected.end(),
                   [](const Record& a, const Record& b) { return a.count > b.count; });
  for (const std::size_t top : {0, 3000}) {
    const auto lines = Lines(Report(snapshot, {.top = top}));
    for (std::size_t i = 0; i < (top == 0 ? expected.size() : top); ++i) {
      BOOST_REQUIRE(lines.at(i + 2).ends_with(expected[i].key));
      BOOST_REQUIRE(std::stoull(lines[i + 2]) == expected[i].count);
    }
  }
}

BOOST_AUTO_TEST_CASE(TableFitsAnyWidth) {
  std::string wide;
  for (int i = 0; i < 40; ++i) wide += "名🚀a";
  const Snapshot snapshot =
      Merge({Small(), AwkwardEvents(), Snapshot{{wide, wide, UINT64_MAX, Kind::kEvent, wide}}});
  for (const std::size_t width : {2, 20, 40, 61, 80, 120}) {
    const ReportOptions options{
        .top = 0, .by = width % 40 == 0 ? Splits() : Splits{Split::kModule}, .width = width};
    const std::string tables = Report(snapshot, options) + DiffReport(Small(), snapshot, options);
    BOOST_TEST(std::stoul(Through("LC_ALL=C.UTF-8 wc -L <in", tables)) <= width);
  }
}

BOOST_AUTO_TEST_CASE(TableDropsColumnsThenWraps) {
  const Snapshot snapshot{{"c", "abcdefghijklmnopqrstuvwxyz0123456789", 3}};
  BOOST_TEST(Report(snapshot, {.width = 44}) ==
             "c: 3 events\n"
             "count   share  key\n"
             "    3  100.0%  abcdefghijklmnopqrstuvwxyz012\n"
             "               3456789\n");
}

BOOST_AUTO_TEST_CASE(TableKeysLookDistinct) {
  SnapshotBuilder builder;
  for (const std::string& name : AwkwardNames()) builder.Add({"c", name, 1});
  const auto lines = Lines(Report(builder.Build(), {.top = 0}));
  std::set<std::string> keys;
  for (const std::string& line : std::span(lines).subspan(2)) {
    keys.insert(std::regex_replace(line, std::regex("^.*█ *| *$"), ""));
  }
  BOOST_TEST(keys.size() == AwkwardNames().size());
}

BOOST_AUTO_TEST_CASE(ColourAddsNothingElse) {
  const auto tables = [](bool color) {
    const ReportOptions options{.width = 60, .color = color};
    return Report(Small(), options) + DiffReport(Small(), SmallChanged(), options);
  };
  CHECK_HAS(tables(true), "\x1b[31m");
  BOOST_TEST(std::regex_replace(tables(true), std::regex("\x1b\\[\\d+m"), "") == tables(false));
}

}  // namespace perftrack::test
