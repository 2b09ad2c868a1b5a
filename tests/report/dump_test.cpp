#include <boost/test/unit_test.hpp>
#include <locale>
#include <perftrack/dump.hpp>
#include <sstream>

#include "tests/support/checks.hpp"
#include "tests/support/scopes_snapshot.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::test {
namespace {

using namespace std::chrono_literals;

// Reports must not heed a stream's locale or flags.
struct Stream : std::ostringstream {
  Stream() {
    imbue(std::locale(getloc(), new DecimalComma));
    *this << std::hex;
  }
};

template <class... Options>
std::string Stats(const Snapshot& snapshot, const Options&... options) {
  Stream out;
  DumpStats(snapshot, out, options...);
  return out.str();
}

Record With(Record record, const Measures& measures) {
  record.measures = std::make_shared<Measures>(measures);
  return record;
}

Distribution Of(std::initializer_list<std::int64_t> values) {
  Distribution distribution;
  for (const std::int64_t value : values) distribution.Add(value);
  return distribution;
}

const Snapshot& Timers() {
  static const Snapshot timers{
      With({"Functions", "A.Foo", 3, Kind::kTimer}, {.cycles = 806}),
      With({"Functions", "A.Fib", 13069851, Kind::kTimer}, {.recursive = 13069848, .cycles = 316}),
      With({"Functions", "A.Qux", 1, Kind::kTimer}, {.cycles = 1959})};
  return timers;
}

}  // namespace

BOOST_AUTO_TEST_CASE(NothingRecordedPrintsNothing) {
  Stream out;
  DumpStats({}, out, CostModel::Dlr());
  DumpProfile(Snapshot(), out);
  DumpDistributions({}, out);
  DumpVmProfile(Snapshot(), out);
  BOOST_TEST(out.str().empty());
}

// The original printed 0.0051442355, 3.6160186E-06, 7.6096968E-05 and 0.0052239484866 for this run.
BOOST_AUTO_TEST_CASE(StatsGiveTheDlrsFigures) {
  const Snapshot run{{"Count", "Ruby: hit", 1},
                     {"Binding", "b", 2},
                     {"Binding", "a", 1},
                     {"Methods", "m", 1000},
                     {"Fields", "Slot", 2},
                     {"Exceptions", "System.ArgumentException", 3},
                     {"Temporary", "7", 2},
                     {"Temporary", "System.Collections.Generic.List`1[System.Int32]", 1}};
  BOOST_TEST(Stats(run, CostModel::Dlr()) == R"(
---- Performance Details ----

Category : Temporary
System.Collections.Generic.List`1[System.Int32] 1
7 2

Category : Exceptions
System.ArgumentException 3

Category : Fields
Slot 2

Category : Methods
m 1000

Category : Binding
a 1
b 2

Category : Count
Ruby: hit 1


---- Performance Summary ----

Total Temporary = 3
Total Exception (Exceptions) = 3 (throwtime = ~7.6097e-05 secs)
Total field = 2 (time = ~3.61602e-06 secs)
Total calls = 1000 (calltime = ~0.00514424 secs)
Total Binding = 3
Total Count = 1

Total Known Times: 0.00522395
Costs: Exceptions 25.4us, Fields 1.81us, Methods 5.14us per event, from the DLR (.NET on a 1.8 GHz Opteron).
)");
}

BOOST_AUTO_TEST_CASE(StatsEscapeKeysSumModulesAndBreakTiesByKey) {
  const Snapshot snapshot{{"GC", "z", 300},
                          {"GC", "b\x1b\n", 2},
                          {"GC", "a", 1, Kind::kEvent, "x"},
                          {"GC", "a", 1, Kind::kEvent, "y"},
                          {"GC", "c", 70000}};
  const std::string text = Stats(snapshot, CostModel().Set("GC", 40us));
  BOOST_TEST(Contains(text, "Category : GC\na 2\nb\\x1b\\n 2\nz 300\nc 70000\n\n"));
  BOOST_TEST(Contains(text, "Total GC = 70304 (time = ~2.81216 secs)\n"));
  BOOST_TEST(Contains(Stats({{"GC", "a", UINT64_MAX}, {"GC", "b", 1}}), "Note: A count saturated"));
}

BOOST_AUTO_TEST_CASE(StatsGoOnWithTheOtherReports) {
  const Snapshot others{
      {"vm.functions", "f", 5},
      With({"s", "k", 100, Kind::kSampled},
           {.values = Of({5}), .self_ns = 500, .estimate_ns = 500, .variance = 100})};
  const std::string text = Stats(Merge(Timers(), others));
  BOOST_TEST(!Contains(text, "Total Functions"));
  for (const char* part : {"A.Qux", "Total s = 100 (time = ~5e-07 secs +-3.9%)",
                           "==== s: k: 1 timed of 100 calls", "# functions"}) {
    BOOST_TEST(Contains(text, part), part);
  }
}

BOOST_AUTO_TEST_CASE(ScopesGiveTheirCategoryItsCost) {
  const std::string text = Stats(ScopesSnapshot());
  BOOST_TEST(Contains(text, "Category : Fields\nmiss 2\nrare 7\nslot 400\n\n"), text);
  BOOST_TEST(Contains(text, R"(
Total Exception (Exceptions) = 4 (throwtime = ~1.2e-05 secs)
Total field = 409 (time = ~3e-06 secs +-32.7%)
Total calls = 100 (calltime = ~5e-06 secs +-19.6%)
Total Ops = 9
Total Phase = 4 (time = ~1e-05 secs)
Total Reset = 0 (time = ~1e-06 secs)

Total Known Times: 3.1e-05
Costs: Exceptions 1.00us..9.00us per event, measured in place; Fields, Methods, Phase, Reset measured in place, by scopes.
An event inside a scope, or a timer and a sampled scope that nest, count twice in that total.
)"),
             text);
  BOOST_TEST(Contains(text, "==== Phase: main: 0 timed of 1 calls (1 open)\n"));
  BOOST_TEST(Contains(text, "==== Reset: late: 1\n"));
  BOOST_TEST(!Contains(text, "==== Fields"));
}

BOOST_AUTO_TEST_CASE(TheUsersPriceComesBeforeScopesAndATypicalOneAfter) {
  const std::string given = Stats(ScopesSnapshot(), CostModel().Set("Methods", 1ms));
  BOOST_TEST(Contains(given, "Total calls = 100 (calltime = ~0.1 secs)\n"));
  BOOST_TEST(Contains(given, "Costs: Methods 1.00ms per event, set by the program; "));
  BOOST_TEST(Contains(given, "; Fields, Phase, Reset measured in place"));

  const CostModel typical = CostModel().Set("Fields", 1ms, CostSource::kMeasured, "alpha");
  BOOST_TEST(Stats(ScopesSnapshot(), typical) == Stats(ScopesSnapshot()));
  BOOST_TEST(
      Contains(Stats({{"Fields", "slot", 1}}, typical),
               "per event, typical of a simple case on alpha and not measured in this program."));
}

BOOST_AUTO_TEST_CASE(TimersAsShortAsTheirOwnCostAreNamed) {
  const auto stats = [](std::int64_t ns, std::uint64_t calls) {
    Distribution values;
    values.Add(ns, calls);
    SnapshotBuilder builder;
    builder.Add(With({"t", "tiny", calls, Kind::kTimer}, {.values = values}));
    builder.Add(Origin{.timer_cost_ns = 20});
    return Stats(builder.Build());
  };
  BOOST_TEST(Contains(stats(9, 1'000'000),
                      "Calls of \"tiny\" are so short that their total, and those around it, may "
                      "be up to 20.0ms too low"));
  BOOST_TEST(!Contains(stats(200, 1'000'000), "so short"));
  BOOST_TEST(!Contains(stats(9, 1000), "so short"));
}

BOOST_AUTO_TEST_CASE(ProfileOfOpenAndSampledScopes) {
  Stream out;
  DumpProfile(ScopesSnapshot(), out);
  BOOST_TEST(out.str() == R"(  %total   cycles    calls-recurs.  cyc/call(w/o rec ) function name
 100.00%    10000        1-0        10000.00(10000.00) Phase: main (1 open)
  60.00%     6000        2-1         3000.00(6000.00 ) Phase: parse
  30.00%     3000        1-0         3000.00(3000.00 ) Phase: lex
  10.00%     1000        0-0         1000.00(1000.00 ) Reset: late
   7.00%      700        1-0          700.00(700.00  ) time: all
   3.00%      300        1-0          300.00(300.00  ) time: pass
One timer costs 17ns, which has been taken out of the timers around it.

   total     self   margin    calls  recurs. time/call sampled scope
 ~8.00us  ~5.00us  +-12.2%      100        0     ~80ns Methods: call (1 open)
 ~3.00us  ~3.00us  +-19.6%      400        0   ~7.50ns Fields: slot
       -        -        -        9        0         - Ops: add
    ~0ns     ~0ns  +-784ns        7        0      ~0ns Fields: rare
)");
}

BOOST_AUTO_TEST_CASE(Profile) {
  Stream out;
  DumpProfile(Timers(), out);
  BOOST_TEST(out.str() ==
             "  %total   cycles    calls-recurs.   cyc/call(w/o rec ) function name\n"
             " 100.00%     1959        1-0          1959.00(1959.00 ) A.Qux\n"
             "  41.14%      806        3-0           268.67(268.67  ) A.Foo\n"
             "  16.13%      316 13069851-13069848      0.00(105.33  ) A.Fib\n");
  DumpProfile(Timers(), out, {.divisor = 10});
  BOOST_TEST(
      Contains(out.str(), "  41.14%       81        3-0            26.87(26.87   ) A.Foo\n"));
  BOOST_CHECK_THROW(DumpProfile(Timers(), out, {.divisor = 0}), Error);
}

BOOST_AUTO_TEST_CASE(Distributions) {
  const Snapshot snapshot{
      {"c", "alloc1", 1},
      {"c", "alloc2", 3},
      {"c", "other", 9},
      With({"c", "pause", 3, Kind::kTimer},
           {.values = Of({4'700'000'000, 4'700'000'001, 9'000'000'000})}),
      With({"c", "size", 6, Kind::kValue}, {.values = Of({-5, 0, 0, 0, 220, 221})})};
  Stream out;
  DumpDistributions(snapshot, out);
  BOOST_TEST(out.str() == R"(==== alloc1      :        1 ( 25.00%)
==== alloc2      :        3 (100.00%)
==== other       :        9
==== pause: 3
 2.2s..4.7s :  1     (4.70s)                      33.33%
   off scale: # 2                                100.00%
  min 4700000000ns  mean 6133333333.67ns  max 9000000000ns  p50 4.73s  p90 9.00s  p99 9.00s  p99.9 9.00s
====
==== size: 6
    negative:  1     (-5)                         16.67%
           0: ## 3                                66.67%
  0.0..100  :                                     66.67%
  100..220  :  1     (220)                        83.33%
  220..470  :  1     (221)                       100.00%
  min -5  mean 72.67  max 221  p50 0  p90 221  p99 221  p99.9 221
====
)");
}

BOOST_AUTO_TEST_CASE(VmProfile) {
  SnapshotBuilder builder;
  builder.Add(Snapshot{{"vm.functions", "fib", 4'000'000},
                       {"vm.lines", "fib.c:6", 1'000'000},
                       {"vm.lines", "fib.c:12", 3'000'000},
                       {"vm.instructions", "Add", 4'000'000}});
  builder.Add(Origin{.processes = {{"host", {"tinyvm", "fib", "32"}, 1, 500'000'000}}});
  Stream out;
  DumpVmProfile(builder.Build(), out, {.instructions = false});
  BOOST_TEST(out.str() == R"(# [tinyvm fib 32] 0.500s, 8.000 MIPS
# functions
fib         4000000    100.00%    100.00%
# lines
fib.c:12:   3000000     75.00%     75.00%
fib.c:6:    1000000     25.00%    100.00%
)");
}

BOOST_AUTO_TEST_CASE(AFailedStreamIsAnError) {
  std::ostream broken(nullptr);
  BOOST_CHECK_THROW(DumpStats({{"c", "k", 1}}, broken), Error);
}

}  // namespace perftrack::test
