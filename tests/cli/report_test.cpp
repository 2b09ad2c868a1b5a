#include <boost/algorithm/string/join.hpp>
#include <sstream>

#include "tests/cli/workspace.hpp"

namespace perftrack::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(report, Workspace)

BOOST_AUTO_TEST_CASE(InputsAddUpAndStdinIsTheDefault) {
  CHECK_HAS(Out("perftrack report --format folded old.json - <new.json"), "GC;minor 210\n");
  CHECK_HAS(Out("perftrack report --format=folded <new.json"), "GC;minor 110\n");
  CHECK_HAS(Out("cp -- old.json '[a,b]'; cp -- new.json -x; perftrack report --format folded "
                "'[a,b]' -- -x"),
            "GC;minor 210\n");
  CHECK_HAS(Out("printf 'a 2\\na 2\\n' | perftrack report --from lines --weighted --format csv"),
            ",event,4,");
}

BOOST_AUTO_TEST_CASE(EveryFormatGoesToAFileAsToAPipe) {
  for (const std::string& format : ReportFormats()) {
    Out(fmt::format("r='perftrack report --format {} old.json'; $r -o out && $r | cmp - out",
                    format));
  }
}

BOOST_AUTO_TEST_CASE(FiltersNarrowAndSayWhenNothingIsLeft) {
  const std::string report = "perftrack report --format folded old.json ";
  BOOST_TEST(Out(report + "--match '[i]' --category GC") == "GC;minor 100\n");
  BOOST_TEST(Out(report + "--category GC --category Exceptions") == Out(report));
  BOOST_TEST(Out(report + "--match min --match '^O'") == "Exceptions;Oops 1000\nGC;minor 100\n");
  BOOST_TEST(Out("perftrack report --format folded --match= old.json") == Out(report));
  CHECK_HAS(Expect(0, report + "--match nosuch").err, R"(no key matches "nosuch")");
  CHECK_HAS(Expect(0, report + "--category GC --category $'g\\ec'").err, R"(no category "g\x1bc")");
  CHECK_HAS(Expect(0, "perftrack report tmp").err, "the input holds no records");
  CHECK_HAS(Expect(0, "perftrack report --format vm old.json").err, "vm format shows none");
}

BOOST_AUTO_TEST_CASE(CostsComeFromTheDlrOrAFile) {
  CHECK_HAS(Out("perftrack report --format stats --costs dlr old.json"), "0.0253657");
  Out("perftrack calibrate -o measured.json");
  BOOST_TEST(LoadCosts(dir / "measured.json").prices().size() == 3U);
  WriteFile(dir / "costs.json",
            R"({"format":"perftrack-costs","version":1,"seconds_per_event":{"GC":0.25}})");
  CHECK_HAS(Out("perftrack report --format stats --costs costs.json old.json"),
            "Total GC = 200 (time = ~50 secs)");
}

BOOST_AUTO_TEST_CASE(OptionsReachTheirFormats) {
  auto measures = std::make_shared<Measures>(Measures{.cycles = 123000, .self_ns = 77});
  measures->values.Add(77);
  SnapshotBuilder all;
  all.Add(Snapshot{{"vm.lines", "a.c:1", 5},
                   {"vm.functions", "fib", 5},
                   {"vm.instructions", "Add", 5},
                   {"Pass", "parse", 1, Kind::kTimer, "libfront.so", measures}});
  all.Add(std::vector<CallNode>{{CallNode::kNoParent, "Pass", "parse", "libfront.so", 1, 77}});
  Save(all.Build(), dir / "all.json");
  const auto check = [&](const std::string& flags, const ReportOptions& options) {
    std::ostringstream expected;
    WriteReport(Load(dir / "all.json"), expected, options);
    BOOST_TEST(Out("perftrack report all.json " + flags) == expected.str());
    BOOST_TEST(Out("perftrack report all.json --format " + options.format) != expected.str());
  };
  check("--by module", {.by = {Split::kModule}});
  check("--format folded --call-tree", {.format = "folded", .call_tree = true});
  check("--format profile --divisor 1e3", {.format = "profile", .profile = {1000}});
  check("--format vm --lines", {.format = "vm", .vm = {false, true, false}});
  check("--format vm --functions --instructions", {.format = "vm", .vm = {true, false, true}});
  BOOST_TEST(!Contains(Out("perftrack report --top 1 new.json"), "major"));
}

BOOST_AUTO_TEST_CASE(MergeMayReplaceAnInput) {
  BOOST_TEST(Expect(0, "perftrack merge -o old.json old.json new.json").err == "");
  BOOST_TEST(Load(dir / "old.json").Count("GC", "minor") == 210U);
}

BOOST_AUTO_TEST_CASE(MergingIntoAnInputDirectoryIsPointedOut) {
  CHECK_HAS(Expect(0, "cp old.json tmp; perftrack merge -o tmp/all.json tmp/").err, "count twice");
}

BOOST_AUTO_TEST_CASE(OutputGoesWhereALinkLeads) {
  Out("ln -s ../target tmp/link; for _ in 1 2; do perftrack merge -o tmp/link old.json; done");
  BOOST_TEST(Out("readlink tmp/link; cmp target old.json") == "../target\n");
  CHECK_HAS(Refusal("ln -s loop loop; perftrack merge -o loop old.json"), "Too many levels");
}

BOOST_AUTO_TEST_CASE(EveryFormatPassesOnNotices) {
  SnapshotBuilder builder;
  builder.Add(Snapshot{{"GC", "minor", 1}});
  builder.Add(Origin{.notices = {"Mind\nthis."}});
  Save(builder.Build(), dir / "noted.json");
  for (const std::string& format : ReportFormats()) {
    Out(fmt::format("perftrack report --format {} noted.json 2>&1 | zgrep -a Mind", format));
  }
  for (const std::string& format : DiffFormats()) {
    Out(fmt::format("perftrack diff --format {} old.json noted.json 2>&1 | grep Mind", format));
  }
  BOOST_TEST(Out("perftrack diff --format json old.json noted.json | jq -r '.notices[]'") ==
             "After: Mind\nthis.\n");
}

BOOST_AUTO_TEST_CASE(OtherTakesNoPlaceAmongTheTop) {
  Save(Snapshot{{"c", "a", 3}, {"c", "b", 2}, {"c", "(other)", 9}}, dir / "cut.json");
  BOOST_TEST(Out("perftrack report --format folded --top 1 cut.json") == "c;(other) 11\nc;a 3\n");
}

BOOST_AUTO_TEST_CASE(ImportedTimersHaveNoTotalAndNoTree) {
  Out("printf '@@ 0 1000 a\\n@@ 0 5000 b\\n' | perftrack merge --from ocaml -o log.json");
  Out("perftrack merge -o twice.json log.json log.json");
  const std::string table = Out("perftrack report twice.json");
  CHECK_HAS(table, "ocaml: 4 calls\n");
  CHECK_HAS(table, "10.0us");
  BOOST_TEST(!Contains(table, "Call tree"));
  BOOST_TEST(Out("perftrack report --format folded --call-tree twice.json").empty());
}

BOOST_AUTO_TEST_CASE(KindsUnderOneKeyDoNotMix) {
  Out("echo '@@ 0 7 gc' | perftrack merge --from ocaml -o timer.json");
  Save(Snapshot{{"ocaml", "gc", 4}}, dir / "event.json");
  const Snapshot sum = ParseSnapshot(Out("perftrack merge timer.json event.json"));
  BOOST_TEST(sum.Count("ocaml", "gc", Kind::kEvent) == 4U);
  BOOST_TEST(sum.Count("ocaml", "gc", Kind::kTimer) == 1U);
}

BOOST_AUTO_TEST_CASE(TheGateFollowsTheFilterAndSaysWhatTripped) {
  const std::string diff = "perftrack diff old.json new.json ";
  CHECK_HAS(Out(diff), "minor");
  Out(diff + "--fail-above 10");
  CHECK_HAS(Expect(1, diff + "--fail-above 4.9").err,
            "GC: the total event count rose from 200 to 210 (+5%)");
  Expect(1, diff + "--fail-above 5 --match minor");
  Out(diff + "--fail-above 0 --category Exceptions");
  CHECK_HAS(Expect(0, "perftrack diff old.json tmp").err, "NEW holds no records");
}

BOOST_AUTO_TEST_CASE(OutputIsTheSameUnderADecimalComma) {
  const std::string german = "export LOCPATH=$PWD LC_ALL=de_DE.UTF-8; ";
  Out("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
  BOOST_TEST_REQUIRE(Out(german + "locale decimal_point") == ",\n");
  const std::string commands = fmt::format(
      "for f in {}; do perftrack report --costs dlr --format $f old.json || exit; done\n"
      "perftrack diff --costs dlr --fail-above 10.5 old.json new.json",
      boost::algorithm::join(ReportFormats(), " "));
  BOOST_CHECK(Out(german + commands) == Out("export LC_ALL=C; " + commands));
}

BOOST_AUTO_TEST_CASE(ATerminalGetsColourItsWidthAndProgress) {
  Save(Snapshot{{"GC", std::string(70, 'k'), 1}}, dir / "long.json");
  const std::string show = "see status; screen -e -J -S -50";
  const std::string coloured = InTerminal("perftrack report long.json", show);
  CHECK_HAS(coloured, "\x1b[");
  BOOST_TEST(!Contains(coloured, std::string(60, 'k')));
  BOOST_TEST(!Contains(InTerminal("NO_COLOR=1 perftrack report long.json", show), "\x1b["));
  BOOST_TEST(!Contains(Out("perftrack report long.json"), "\x1b["));
  CHECK_HAS(InTerminal("perftrack report", "see 'status 2'; screen"), "no input");
  InTerminal("perftrack report --format pprof old.json", "see 'status 2'; see binary");
  InTerminal("mkfifo slow; perftrack merge -o sum.json old.json slow",
             "see '#.* 1/2 files'; cat new.json >slow; see '^status 0$'");
}

BOOST_AUTO_TEST_CASE(ThePageOfAnImportNamesItsFile) {
  CHECK_HAS(Out("echo a >access.log; perftrack report --from lines --format html access.log | grep "
                "-A2 '\"sources\"'"),
            "access.log");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
