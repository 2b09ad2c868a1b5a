#include "tests/cli/workspace.hpp"

namespace perftrack::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(run, Workspace)

BOOST_AUTO_TEST_CASE(AParentAndAChildThatCallsExitAddUp) {
  const Outcome run = Expect(0, "perftrack run --format folded -o all.json -- cli_recorder fork");
  BOOST_TEST(run.err == "Work;step 8\n");
  BOOST_TEST(run.out == "");
  BOOST_TEST(Load(dir / "all.json").Count("Work", "step") == 8U);
  BOOST_TEST(Out("ls -A tmp") == "");
}

BOOST_AUTO_TEST_CASE(AnOrphanIsAwaitedEvenIfItIsKilled) {
  BOOST_TEST(Expect(0, "perftrack run --wait 100 --format folded cli_recorder orphan").err ==
             "Work;step 8\n");
}

BOOST_AUTO_TEST_CASE(WhatAThreadRecordsDuringExitIsKept) {
  BOOST_TEST(Expect(0, "perftrack run --format folded cli_recorder last-word").err ==
             "Work;step 8\n");
}

BOOST_AUTO_TEST_CASE(ADaemonIsReadAndLeftRunning) {
  const Outcome run = Expect(0, R"sh(mkfifo ready
      perftrack run --wait 0 --format folded sh -c 'cli_recorder hang >ready & echo $! >pid; read x <ready'
      kill $(<pid))sh");
  CHECK_HAS(run.err, "still running");
  CHECK_HAS(run.err, "Work;step 5\n");
}

BOOST_AUTO_TEST_CASE(AChildOfTheShellIsNoDescendant) {
  BOOST_TEST(Out("(exec perftrack run --format folded cli_recorder 2> >(cat)) | cat") ==
             "Work;step 5\n");
}

BOOST_AUTO_TEST_CASE(TheStatusIsTheProgramsOrAShells) {
  Expect(42, "perftrack run sh -c 'exit 42'");
  CHECK_HAS(Expect(127, "perftrack run nosuch-program").err, "nosuch-program: cannot run");
  CHECK_HAS(Expect(126, "perftrack run ./old.json").err, "Permission denied");
  const Outcome crash = Expect(134, "perftrack run --format folded cli_recorder crash");
  CHECK_HAS(crash.err, "killed by signal 6");
  CHECK_HAS(crash.err, "Work;step 5\n");
  BOOST_TEST(Out("ls -A tmp") == "");
}

BOOST_AUTO_TEST_CASE(ArgumentsAndStdinReachTheProgram) {
  for (const std::string run : {"perftrack run ", "perftrack run -- "}) {
    BOOST_TEST(Out(run + "printf '<%s>' --help -o '' '[a,b]' -- ++") ==
               "<--help><-o><><[a,b]><--><++>");
  }
  BOOST_TEST(Out("echo input | perftrack run cat") == "input\n");
}

BOOST_AUTO_TEST_CASE(TheProgramInheritsOnlyWhatPerftrackDidAndTheSpareFile) {
  for (const std::string start : {"", "env --ignore-signal=HUP,PIPE,CHLD --block-signal=USR1 "}) {
    for (const std::string probe :
         {"grep -E '^Sig(Blk|Ign)' /proc/self/status",
          "find /proc/self/fd/ -mindepth 1 ! -lname '*.spare' -printf '%f '"}) {
      BOOST_TEST(Out(fmt::format("{}perftrack run {}", start, probe)) == Out(start + probe));
    }
  }
}

BOOST_AUTO_TEST_CASE(ASignalGoesToTheProgramAndTheReportFollows) {
  const Outcome run = Expect(143,
                             "perftrack run --format folded cli_recorder hang >out &\n"
                             "await 'test -s out'; kill -TERM $!; wait $!");
  CHECK_HAS(run.err, "Work;step 5\n");
  InTerminal("trap : INT; perftrack run --format folded cli_recorder hang",
             "see ready; keys C-c; see 'Work;step 5'; see 'status 130'");
  BOOST_TEST(Out("ls -A tmp") == "");
}

BOOST_AUTO_TEST_CASE(NoRecordsIsExplained) {
  CHECK_HAS(Expect(0, "perftrack run true").err, "release build");
  CHECK_HAS(Expect(0, "PERFTRACK=0 perftrack run cli_recorder").err, "PERFTRACK=0 turns");
}

BOOST_AUTO_TEST_CASE(BadOptionsAreRefusedBeforeTheProgramRuns) {
  for (const char* options :
       {"--nosuch", "--format xml", "--match '('", "--costs missing", "-o missing/out",
        "-o old.json/out", "--format stats --by module", "--wait -1"}) {
    Refusal(fmt::format("perftrack run {} -- echo ran", options));
  }
  CHECK_HAS(Refusal("TMPDIR=missing perftrack run echo ran"), "missing: cannot create");
}

BOOST_AUTO_TEST_CASE(RecordsOutliveAFailedDelivery) {
  const std::string message =
      Refusal("mkdir d; perftrack run --format folded -o d/out sh -c 'cli_recorder; rmdir d'");
  CHECK_HAS(message, "Work;step 5\n");
  CHECK_HAS(message, "kept in " + Out("printf %s $TMPDIR/*"));
  Refusal("perftrack run cli_recorder 2>/dev/full");
  BOOST_TEST(Out("perftrack report --format folded tmp/*") == "Work;step 10\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
