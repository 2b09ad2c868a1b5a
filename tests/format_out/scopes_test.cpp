// Open, sampled and imported scopes, and costs that were measured in place, in each format.
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <perftrack/tools/load.hpp>
#include <perftrack/tools/top.hpp>

#include "tests/format_out/examples.hpp"
#include "tests/format_out/split_examples.hpp"
#include "tests/support/scopes_snapshot.hpp"

namespace perftrack::test {

BOOST_AUTO_TEST_SUITE(scopes)

BOOST_AUTO_TEST_CASE(Table) {
  const std::string table = Words(Report(ScopesSnapshot(), {}));
  CHECK_HAS(table, "\n10.0us 4 timer 1 Phase\n");
  CHECK_HAS(table, "\n2 timer time\n");
  CHECK_HAS(table, "\nPhase: 4 calls, 10.0us of 11.0us in the call tree\n");
  CHECK_HAS(table, "\n10.0us 90.9% 1 0 4.00us 1 main\n");
  CHECK_HAS(table, "\n1.00us 9.1% 0 1 1.00us 5.00us 5.00us 5.00us 5.00us late\n");
  CHECK_HAS(table, "self mean open key\n~8.00us ±980ns 100.0% 100 ~5.00us ~80ns 1 call\n");
  CHECK_HAS(table, "~0ns ±784ns 0.0% 7 ~0ns rare\n");
  CHECK_HAS(table, "\nOps: 9 sampled calls\n");
  CHECK_HAS(table, R"(
Call tree: 11.0us
total share self calls category timer
10.0us 90.9% 4.00us 1 Phase main
6.00us 54.5% 3.00us 1 Phase · parse
3.00us 27.3% 2.00us 1 Phase · · lex
1.00us 9.1% 1.00us 1 Phase · · · parse
1.00us 9.1% 1.00us 0 Reset late

Sampled call tree: ~8.00us ±1.39us
total share self calls category scope
~8.00us 100.0% ~5.00us 100 Methods call
~3.00us 37.5% ~3.00us 400 Fields · slot
)");
  CHECK_HAS(table, "One timer costs 17ns");
  CHECK_HAS(table, "It is not known how the timers of time nest");
  CHECK_HAS(Words(Report(ScopesSnapshot(), {.top = 1})), "~9.00us deep\n1 row left out");
}

// "main" takes 1000 ns and calls "a", which calls "b", which calls "c". The first three have 10 ns
// of their own. `edit` may change the category, the module or the context of each.
template <class Edit>
Snapshot Chain(Edit edit) {
  SnapshotBuilder chain;
  std::vector<CallNode> tree;
  std::int64_t total = 1000;
  for (const char* key : {"main", "a", "b", "c"}) {
    const Int128 self = key[0] == 'c' ? total : 10;
    Record timer = Measured({"t", key, 0, Kind::kTimer}, {total}, {.self_ns = self});
    edit(timer, tree.size());
    chain.Add(timer);
    tree.push_back({tree.size() - 1, timer.category, key, timer.module, 1, self});
    total -= 10;
  }
  chain.Add(tree);
  return chain.Build();
}

// The total of "(other)" in nanoseconds, with only "main" named.
long OtherNs(const Snapshot& snapshot, std::string_view scope = "") {
  const TempDir dir;
  WriteFile(dir / "top", Report(snapshot, {.format = "json", .top = 1}));
  const Snapshot part =
      Load(dir / "top").Select([&](const Record& r) { return PartOf(r, Split::kScope) == scope; });
  return std::lround(part.Find("t", "(other)", Kind::kTimer).Seconds() * 1e9);
}

BOOST_AUTO_TEST_CASE(NestedTimersCountOnceUnderOther) {
  BOOST_TEST(OtherNs(Chain([](Record&, std::size_t) {})) == 990);
  BOOST_TEST(OtherNs(Chain(
                 [](Record& r, std::size_t depth) { r.module = depth < 2 ? "x" : "y"; })) == 990);

  const Snapshot two =
      Chain([](Record& r, std::size_t depth) { r.category = depth < 3 ? "t" : "u"; });
  BOOST_TEST(OtherNs(two.Select([](const Record& r) { return r.category == "t"; })) == 990);

  const Context around[] = {
      {.scope = "(no scope)"}, {.scope = "t/main"}, {.scope = "t/a"}, {.scope = "t/b"}};
  const Snapshot split = Chain([&](Record& r, std::size_t depth) { r.context = &around[depth]; });
  BOOST_TEST(OtherNs(split, "t/main") == 990);
  BOOST_TEST(OtherNs(split, "t/a") == 0);
}

BOOST_AUTO_TEST_CASE(Diff) {
  const Snapshot twice = Merge(ScopesSnapshot(), ScopesSnapshot());
  const std::string table = Words(DiffReport(ScopesSnapshot(), twice, {}));
  CHECK_HAS(table, "\n10.0us 20.0us +10.0us +100.0% time timer both Phase main\n");
  CHECK_HAS(table, "\n1 2 +1 +100.0% count timer both Phase main\n");
  CHECK_HAS(table, "\n1.00us 2.00us +1.00us +100.0% time timer Reset late\n");
  CHECK_HAS(table, "\n2 4 +2 +100.0% count timer time\n");
  CHECK_HAS(table, "~+9.00us event Exceptions deep\n");
  CHECK_HAS(DiffReport({}, twice, {.format = "json"}),
            R"("after_ns":20000,"estimated":false,"open_before":0,"open_after":2})");
  CHECK_HAS(DiffReport({}, twice, {.format = "csv"}), "main,timer,key,new,0,2,2,0,20000,,,0,2,");
}

BOOST_AUTO_TEST_CASE(Csv) {
  const std::string csv = Report(ScopesSnapshot(), {.format = "csv"});
  CHECK_HAS(csv, "Phase,main,timer,1,,,,,,,0,4000,0,,,,10000,1,\r\n");
  CHECK_HAS(csv, "Methods,call,sampled,100,,,,,,,0,5000,,8000,980,,,1,\r\n");
  CHECK_HAS(csv, "Ops,add,sampled,9,,,,,,,0,,,,,,,0,\r\n");
  CHECK_HAS(csv, "time,all,timer,1,700,700,700,700,700,700,0,,1,,,,700,0,\r\n");
}

BOOST_AUTO_TEST_CASE(FoldedWritesOneTree) {
  std::string warnings;
  const auto warn = [&](std::string_view line) { warnings += line; };
  const std::string timers =
      Report(ScopesSnapshot(), {.format = "folded", .call_tree = true, .warn = warn});
  BOOST_TEST(Through("awk '{ sum += $NF } END { print sum }' in", timers) == "11000\n");
  CHECK_HAS(warnings, "Phase: main has 1 open call.");
  CHECK_HAS(warnings, "--sampled-tree");

  const std::string sampled =
      "~estimated;Methods:call 5000\n~estimated;Methods:call;Fields:slot 3000\n";
  BOOST_TEST(Report(ScopesSnapshot(), {.format = "folded", .sampled_tree = true}) == sampled);
  const Snapshot no_timers = ScopesSnapshot().Select(
      [](const Record& r) { return r.kind == Kind::kSampled || r.category == "time"; });
  BOOST_TEST(Report(no_timers, {.format = "folded", .top = 1, .call_tree = true}) == sampled);
}

BOOST_AUTO_TEST_CASE(Pprof) {
  const auto pprof = [profile = Report(ScopesSnapshot(), {.format = "pprof"})](const char* asked) {
    return Words(Through(std::string("go tool pprof ") + asked + " in", profile));
  };
  CHECK_HAS(pprof("-top -sample_index=time"), "of 11us total");
  const std::string sampled = pprof("-top -sample_index=estimated_time");
  CHECK_HAS(sampled, "of 8us total");
  CHECK_HAS(sampled, "5us 62.50% 62.50% 8us 100% Methods:call\n");
  CHECK_HAS(pprof("-comments"), "Methods: call has 1 open call.");
}

BOOST_AUTO_TEST_CASE(Prometheus) {
  const std::string metrics = Report(ScopesSnapshot(), {.format = "prometheus"});
  CHECK_HAS(metrics, R"(timer_elapsed_seconds_total{category="Reset",key="late"} 0.000001)");
  CHECK_HAS(metrics, R"(timer_open_calls{category="Phase",key="main"} 1)");
  CHECK_HAS(metrics, R"(sampled_self_seconds{category="Methods",key="call"} 0.000005)");
  CHECK_HAS(metrics, R"(events_measured_seconds{category="Exceptions",key="deep"} 0.000009)");
  BOOST_TEST(!Contains(metrics, R"(self_seconds_total{category="time")"));
  BOOST_TEST(!Contains(metrics, "sampled_seconds"));
}

BOOST_AUTO_TEST_CASE(Top) {
  TopView view("dir");
  view.Update(ScopesSnapshot(), {});
  std::string screen;
  for (const std::string& line : view.Render(100, 60)) screen += line + '\n';
  screen = Words(screen);
  CHECK_HAS(screen, "\n1 10.0us 1 Phase (timer) main\n");
  CHECK_HAS(screen, "\n407 ~3.00us ±980ns Fields (sampled)\n");
  CHECK_HAS(screen, "\n2 time (timer)\n");
  CHECK_HAS(screen, "One timer costs 17ns");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
