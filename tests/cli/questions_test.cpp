#include "tests/cli/workspace.hpp"

namespace perftrack::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(questions, Workspace)

BOOST_AUTO_TEST_CASE(BadQuestionsSayWhatIsAvailable) {
  for (const auto& [arguments, message] :
       std::initializer_list<std::pair<const char*, const char*>>{
           {"report --by core old.json", "module, process, thread, scope, stack, interval"},
           {"report --by thread old.json", "`perftrack run --by thread`"},
           {"diff --by scope old.json new.json",
            "old.json: the input is split by module, but not by scope"},
           {"report --since 1s old.json", "`perftrack run --every 100ms`"},
           {"report --since soon old.json", "such as 100ms"},
           {"report --since 2s --until 1500ms old.json", "--since must be before --until"},
           {"report --group '(' old.json", "bad regular expression"},
           {"report --per GC/full old.json", R"(the keys of "GC" are "major", "minor")"},
           {"report --sort size old.json", "count, time, sum, mean, p99, max, name"},
           {"run --format stats --per GC -- echo ran", "cannot show ratios"},
           {"run --format pprof --sort name -- echo ran", "cannot be sorted"},
           {"run --by interval -- echo ran", "add --every"},
           {"run --until 1s -- echo ran", "add --every"},
           {"run --every 1ms -- echo ran", "10ms or longer"}}) {
    CHECK_HAS(Refusal(std::string("perftrack ") + arguments), message);
  }
}

BOOST_AUTO_TEST_CASE(GroupsAndRatiosComeBeforeFiltersAndTheGate) {
  BOOST_TEST(
      Out("perftrack report --group '^(m)' --per GC/minor --match '^m$' --format csv old.json"
          " | cut -d, -f1,2,4,20") == "category,key,count,per\nGC,m,200,2\n");
  BOOST_TEST(
      Out("perftrack report --sort count --format csv --category GC new.json | cut -d, -f2") ==
      "key\nminor\nmajor\n");
  Expect(0, "perftrack diff --fail-above 5 --group '^(m)' old.json new.json");
  Expect(0, "perftrack diff --fail-above 5 --per GC/minor old.json new.json");
  CHECK_HAS(
      Expect(1, "perftrack diff --fail-above 5 --match major --per Exceptions old.json new.json")
          .err,
      "count per Exceptions rose from 0.1 to 0.2");
}

BOOST_AUTO_TEST_CASE(ASeriesOfManyProcessesAddsUp) {
  const std::string script =
      "'cli_gated base; sleep 0.5; for i in {1..99}; do cli_gated base; done; sleep 0.3'";
  Out("perftrack run -o whole.json -- bash -c " + script);
  Out("perftrack run --every 20ms -o series.json -- bash -c " + script);
  const Snapshot whole = Load(dir / "whole.json").By({});
  const Snapshot series = Load(dir / "series.json");
  const Snapshot sum = series.By({});
  BOOST_TEST(series.size() > whole.size());
  BOOST_REQUIRE(sum.size() == whole.size());
  for (const Record& record : whole) {
    BOOST_TEST(sum.Count(record.category, record.key, record.kind) == record.count);
  }
}

BOOST_AUTO_TEST_CASE(TopWithoutATerminalReportsEachInterval) {
  const std::string reports = Out(R"sh(
      mkdir counts; cp old.json counts/before.json
      perftrack top --interval 0.05 --category GC counts >reports & top=$!
      await 'grep -q "Nothing was recorded" reports'
      cp new.json .new; mv .new counts/after.json
      await 'grep -q minor reports'
      kill $top; wait $top; echo "status $?"
      grep -c minor reports; grep minor reports; head -1 reports
      perftrack top --interval 0.01 counts | head -1 >/dev/null; echo "left ${PIPESTATUS[0]}")sh");
  BOOST_TEST(reports.starts_with("status 143\n1\n"), reports);
  CHECK_HAS(reports, "110  ");
  CHECK_HAS(reports, "\n== 0.000-");
  CHECK_HAS(reports, "left 0\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
