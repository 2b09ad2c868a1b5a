#include <boost/test/unit_test.hpp>
#include <perftrack/tools.hpp>
#include <sstream>

#include "perftrack/model/snapshot_data.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/random_snapshot.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::test {
namespace {

// Each of these is in a context of its own.
std::vector<Snapshot> RandomParts(std::mt19937_64& random) {
  constexpr std::array kParts{"",
                              "a",
                              "a #1",
                              "a [pid 7]\thost",
                              "f\tx.cpp:1\ng\tx.cpp:2",
                              "m+0x10\t\tbuild\t/no/m",
                              "0.000-0.100",
                              "0.100-0.250",
                              "\xff\"\\;="};
  const auto part = [&] { return kParts[random() % kParts.size()]; };
  std::vector<Snapshot> parts;
  const Snapshot common = RandomSnapshot(random);
  for (int i = 0; i < 4; ++i) {
    const Snapshot plain = i % 2 == 0 ? common : RandomSnapshot(random);
    const Context context{part(), part(), part(), part(), part()};
    SnapshotBuilder builder;
    for (Record record : plain) {
      record.context = &context;
      builder.Add(record);
    }
    std::vector<CallNode> tree(plain.call_tree().begin(), plain.call_tree().end());
    for (CallNode& node : tree) node.context = &context;
    builder.Add(tree);
    builder.Add(plain.origin());
    parts.push_back(builder.Build());
  }
  return parts;
}

Splits RandomSplits(std::mt19937_64& random) {
  Splits splits;
  for (const Split split : kSplits) splits = random() % 2 == 0 ? splits.With({split}) : splits;
  return splits;
}

std::string Text(const Snapshot& snapshot, const ReportOptions& options) {
  std::ostringstream out;
  WriteReport(snapshot, out, options);
  return out.str();
}

std::string DiffText(const Snapshot& before, const Snapshot& after, const ReportOptions& options) {
  std::ostringstream out;
  WriteDiff(before, after, out, options);
  return out.str();
}

Record In(const Context& context, Record record) {
  record.context = &context;
  return record;
}

}  // namespace

BOOST_AUTO_TEST_CASE(EverySplitAddsUpToTheWhole) {
  std::mt19937_64 random(13);
  for (int round = 0; round < 100; ++round) {
    const std::vector<Snapshot> parts = RandomParts(random);
    const Snapshot all = Merge(parts);
    const Splits by = RandomSplits(random);
    SnapshotBuilder sums;
    for (const Snapshot& part : parts) sums.Add(part.By(by));
    BOOST_REQUIRE(sums.Build() == all.By(by));
    BOOST_REQUIRE(all.By(by).By({}) == all.By({}));
    BOOST_REQUIRE(all.By(by).splits().Without(by).empty());
    BOOST_REQUIRE(ParseSnapshot(Text(all, {.format = "json"})) == all);
    BOOST_REQUIRE(Diff(all, all, by).empty());

    const Splits recorded = by.Without(by.Without(all.splits()));
    BOOST_REQUIRE(SplitBy(all, recorded).By({}) == all.By({}));
    const Filter filter({"a"}, "");
    BOOST_REQUIRE(std::ranges::equal(filter.Apply(all).By({}).data()->records,
                                     filter.Apply(all.By({})).data()->records));
    for (const char* format : {"table", "markdown", "html", "csv", "pprof", "prometheus"}) {
      if (round % 5 == 0) BOOST_TEST(!Text(all, {.format = format, .by = recorded}).empty());
    }
  }
}

BOOST_AUTO_TEST_CASE(AContextMayComeAfterItsRecords) {
  const Snapshot read =
      ParseSnapshot(R"({"format":"perftrack","version":2,"groups":[{"category":"c",
      "kind":"event","module":"m","records":[{"key":"k","count":2}],"context":{"thread":"t #1"}}]})");
  BOOST_TEST(PartOf(*read.begin(), Split::kThread) == "t #1");
}

BOOST_AUTO_TEST_CASE(ASplitThatWasNotRecordedSaysHowToRecordIt) {
  const Snapshot threads{In({.thread = "t #1"}, {"c", "k", 1})};
  BOOST_TEST(ErrorOf([&] { SplitBy(threads, {Split::kStack}); }) ==
             "the input is split by module, thread, but not by stack; record that with `perftrack "
             "run --by stack`, or with PERFTRACK_BY=stack");
  BOOST_TEST(Contains(ErrorOf([&] { Window(threads, {}); }), "--every"));
  BOOST_TEST(
      Contains(Text(Merge(threads, {{"c", "k", 2}}), {.format = "csv", .by = {Split::kThread}}),
               ",(unknown)\r\n"));
}

BOOST_AUTO_TEST_CASE(ExportsShowEachSplit) {
  const Snapshot snapshot{
      In({.process = "app [pid 7]\ta", .stack = "main\t/src/a.c:1\nf\t/src/b.c:22"},
         {"stage 2", "k", 3}),
      In({.process = "app [pid 7]\tb", .stack = "app+0x10\t\t12ab\t/bin/app"},
         {"stage 2", "k", 4})};
  const Splits by{Split::kProcess, Split::kStack};
  BOOST_TEST(Text(snapshot, {.format = "folded", .by = by}) ==
             "app [pid 7] on a;main at a.c:1;f at b.c:22;[stage 2];k 3\n"
             "app [pid 7] on b;app+0x10;[stage 2];k 4\n");
  BOOST_TEST(Contains(Text(snapshot, {.format = "csv", .by = by}),
                      "lower_bound,process,stack\r\nstage 2,k,event,3,,,,,,,,,,,,,,,,"
                      "app [pid 7] on a,main at a.c:1 | f at b.c:22\r\n"));
  BOOST_TEST(Contains(Text(snapshot, {.format = "prometheus", .by = {Split::kProcess}}),
                      "{category=\"stage 2\",key=\"k\",process=\"app [pid 7] on b\"} 4\n"));
  const TempDir dir;
  WriteFile(dir / "profile", Text(snapshot, {.format = "pprof", .by = by}));
  const std::string traces =
      dir.Shell("go tool pprof -lines -traces -tagfocus='process=on a' profile").out;
  BOOST_TEST(Contains(traces, "f b.c:22\n"), traces);
  BOOST_TEST(!Contains(traces, "app+0x10"), traces);
}

BOOST_AUTO_TEST_CASE(ADiffLinesUpIntervalsThatWereReadAtOtherTimes) {
  const auto series = [](const char* first, const char* second, const char* last) {
    return Snapshot{In({.interval = first}, {"c", "k", 1}), In({.interval = second}, {"c", "k", 2}),
                    In({.interval = last}, {"c", "k", 3})};
  };
  const Snapshot before = series("0.000-0.100", "0.100-0.200", "0.200-0.231");
  BOOST_TEST(Contains(DiffText(before, series("0.000-0.104", "0.104-0.200", "0.200-0.270"),
                               {.format = "json", .by = {Split::kInterval}}),
                      R"("changes":[])"));
  BOOST_TEST(Contains(Window(Merge(before, {{"c", "k", 1}}), {}).Notices().at(0),
                      "Some input has no series"));
}

BOOST_AUTO_TEST_CASE(ADiffLinesUpPidsThreadsAndFramesOfTwoRuns) {
  const Snapshot before{In({"app [pid 99]\th", "w #2", "", "f\ta.c:1"}, {"c", "k", 1}),
                        In({"app [pid 100]\th", "w #3", "", "f\ta.c:1"}, {"c", "k", 2})};
  const Snapshot after{In({"app [pid 500]\ti", "w #4", "", "f\ta.c:9"}, {"c", "k", 1}),
                       In({"app [pid 501]\ti", "w #7", "", "f\ta.c:9"}, {"c", "k", 5})};
  const std::string json = DiffText(
      before, after, {.format = "json", .by = {Split::kProcess, Split::kThread, Split::kStack}});
  BOOST_TEST(json.ends_with(R"("changes":[
 {"key":"k","process":"app [#2]","thread":"w #2","stack":"f","category":"c","kind":"event",)"
                            R"("status":"changed","before":2,"after":5,"change":3}]})"
                            "\n"),
             json);
}

}  // namespace perftrack::test
