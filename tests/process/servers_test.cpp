// Processes that change user or root, close descriptors, run out of disk, or are very many.
#include <fmt/format.h>
#include <unistd.h>

#include <boost/test/unit_test.hpp>
#include <chrono>
#include <iostream>
#include <perftrack/note.hpp>
#include <perftrack/tools/load.hpp>
#include <perftrack/tools/run.hpp>

#include "tests/support/shell.hpp"

// ThreadSanitizer writes a file of its own, and so does not survive these limits.
#ifndef PERFTRACK_TSAN_
namespace perftrack::test {
namespace {

namespace fs = std::filesystem;

// LeakSanitizer needs /proc, and the right to trace the process.
constexpr std::string_view kSetUp = "export ASAN_OPTIONS=detect_leaks=0; umask 022; ";

bool IsRoot() {
  static const bool is_root = Shell(fmt::format("{}server jail / drop", kSetUp)).status == 0;
  if (!is_root) {
    std::cout << boost::unit_test::framework::current_test_case().p_name.get()
              << " was skipped, since it needs root\n";
  }
  return is_root;
}

// The builds with sanitizers leave the command out.
boost::test_tools::assertion_result HasCommand(boost::unit_test::test_unit_id) {
  return fs::exists(BUILD_DIR "/bin/perftrack");
}

struct Servers : TempDir {
  // For a script that must succeed and say nothing on stderr.
  std::string Quietly(const std::string& script) const {
    const Outcome run = Shell(std::string(kSetUp) + script);
    BOOST_TEST((run.status == 0 && run.err.empty()), script << ": " << run.status << run.err);
    return run.out;
  }

  Snapshot InDirectory(const std::string& steps) const {
    Quietly("rm -rf out; PERFTRACK_OUT=out server " + steps);
    return Load(path() / "out");
  }

  Snapshot UnderRun(const std::string& script) const {
    Snapshot result;
    const std::string command[] = {"bash", "-c",
                                   fmt::format("{}cd {}; PATH={}:$PATH; {}", kSetUp, Quote(path()),
                                               Quote(BUILD_DIR "/bin"), script)};
    BOOST_TEST(Run(command, [&](const Snapshot& snapshot) { result = snapshot; }) == 0);
    return result;
  }

  fs::path Spare() const {
    const std::string name = Quietly("printf %s out/*.spare");
    return path() / name;
  }
};

void ExpectWhole(const Snapshot& snapshot, std::uint64_t requests) {
  BOOST_TEST(snapshot.Total("requests") == requests);
  BOOST_TEST(!snapshot.origin().counts_missing);
}

void ExpectMissing(const Snapshot& snapshot, std::string_view notice) {
  BOOST_TEST(snapshot.origin().counts_missing);
  BOOST_TEST(Contains(snapshot.origin().notices.at(0), notice), snapshot.origin().notices.at(0));
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(servers, Servers)

BOOST_AUTO_TEST_CASE(GivingUpRootOrEnteringAJailLosesNothing) {
  if (!IsRoot()) return;
  fs::create_directory(path() / "cell");
  const std::pair<std::string, std::uint64_t> cases[] = {
      {"record 1 drop record 5000", 5001},
      {"drop record 5000", 5000},
      {"record 1 workers 6 drop record 3000", 18'001},
      {"drop record 1 workers 6 record 3000 _exit", 18'001},
      {"record 1 drop workers 2 record 10 workers 2 record 100", 421},
      {"reuse workers 2 drop record 3000", 6000},
      {"record 1 jail cell record 5000", 5001},
      {"record 1 workers 2 jail cell record 3000", 6001},
      {"jail cell drop workers 2 record 3000", 6000},
  };
  for (const auto& [steps, requests] : cases) {
    BOOST_TEST_CONTEXT(steps) {
      ExpectWhole(InDirectory(steps), requests);
      BOOST_TEST(Quietly("find out -perm /022 -o -type f -perm /077").empty());
      ExpectWhole(UnderRun("server " + steps), requests);
      BOOST_TEST(fs::is_empty(path() / "cell"));
    }
  }
}

BOOST_AUTO_TEST_CASE(AJailsDirectoryOfTheSameNameIsNotUsed) {
  if (!IsRoot()) return;
  Quietly("mkdir -p cell/$(pwd -P)/out");
  ExpectWhole(InDirectory("record 1 jail cell workers 1 record 10"), 11);
  BOOST_TEST(Quietly("find cell -type f").empty());
}

BOOST_AUTO_TEST_CASE(ADaemonKeepsTheSpareFileThatItsParentLeft) {
  if (!IsRoot()) return;
  ExpectWhole(InDirectory("detach drop record 10 | cat"), 10);
}

BOOST_AUTO_TEST_CASE(UnderRunAProgramMayBeStartedAsAnotherUser) {
  if (!IsRoot()) return;
  if (Shell(std::string(kSetUp) + "server drop exec server").status != 0) {
    std::cout << "Starting a program as another user was skipped, since the build is private\n";
    return;
  }
  ExpectWhole(UnderRun("server drop exec server record 3000"), 3000);
}

BOOST_AUTO_TEST_CASE(ASpareFileThatIsNotPrivateIsNotUsed) {
  if (!IsRoot()) return;
  for (const char* change : {"chown 65534 $f", "chmod 644 $f", "mv $f real; ln -s ../real $f"}) {
    InDirectory("_exit");
    const Outcome run =
        Shell(fmt::format("{}f=$(echo out/*.spare); {}; cp $f before; PERFTRACK_OUT=out server "
                          "drop record 1; cmp $f before",
                          kSetUp, change));
    BOOST_TEST((run.status == 0 && Contains(run.err, "counting in memory")), change);
  }
}

BOOST_AUTO_TEST_CASE(AWorkerWithNoDescriptorLeftIsNoticed) {
  if (!IsRoot()) return;
  Shell(std::string(kSetUp) + "PERFTRACK_OUT=out server reuse drop record 10");
  ExpectMissing(Load(path() / "out"), "1 process could not write to a file (Permission denied)");
}

BOOST_AUTO_TEST_CASE(AProcessThatCanOpenNoFileIsCountedOnce) {
  ExpectWhole(UnderRun("server workers 9 use-up record 3000 free-up"), 27'000);
}

BOOST_AUTO_TEST_CASE(DescriptorsThatTheProgramReusesAreLeftAlone) {
  ExpectWhole(InDirectory("record 1 reuse record 5000 workers 2 record 10 _exit"), 5021);
  BOOST_TEST(fs::file_size(path() / "own") == 0U);
}

BOOST_AUTO_TEST_CASE(NoRoomForAFileIsANoticeInTheSnapshot) {
  const Snapshot run =
      UnderRun("server record 7; ulimit -f 8; server workers 3 record 10 _exit 2>/dev/null");
  BOOST_TEST(run.Total("requests") == 7U);
  ExpectMissing(run, "3 processes could not write to a file (File too large)");

  Shell("ulimit -f 0; PERFTRACK_OUT=out server workers 2 record 10 _exit");
  ExpectMissing(Load(path() / "out"), "2 processes could not write to a file");
}

BOOST_AUTO_TEST_CASE(ASnapshotAtExitTakesThatNoticeBack) {
  ExpectWhole(UnderRun("ulimit -f 8; server record 10 2>/dev/null"), 10);
  Shell("ulimit -f 2; PERFTRACK_OUT=out server record 3");
  ExpectWhole(Load(path() / "out"), 3);
  BOOST_TEST(Quietly("ls out | wc -l") == "1\n");
}

BOOST_AUTO_TEST_CASE(ASpareFileOfVersion1StillOpens) {
  Quietly("gzip -dc " + Quote(SOURCE_DIR "/tests/process/version1.spare.gz") + " >old.spare");
  const Snapshot old = Load(path() / "old.spare");
  BOOST_TEST(old.Total("requests") == 103U);
  ExpectMissing(old, "1 process could not write");
}

BOOST_AUTO_TEST_CASE(DamageToASpareFileIsNamed) {
  UnderRun("server workers 2 use-up record 3000 _exit; mkdir out; cp $PERFTRACK_OUT/*.spare out");
  const std::string whole = ReadFile(Spare());
  const auto page = static_cast<std::size_t>(getpagesize());
  const auto load = [&](const std::string& bytes) {
    WriteFile(path() / "bad.spare", bytes);
    return Load(path() / "bad.spare");
  };
  const auto expect = [&](const std::string& bytes, const std::string& cause) {
    BOOST_CHECK_EXCEPTION(load(bytes), Error, [&](const Error& error) {
      return Contains(error.what(), "bad.spare") && Contains(error.what(), cause);
    });
  };
  ExpectWhole(load(whole), 6000);
  expect(whole.substr(0, 100), "cut short");
  expect(whole.substr(0, whole.size() - page), "cut short");
  expect(std::string(whole).replace(16, 1, "\2"), "version 2");
  expect(std::string(whole).replace(page + 16, 1, "\1"), fmt::format("at byte {}", page));
  expect(std::string(whole).replace(page + 64, 1, "x"), fmt::format("store at byte {}", page + 64));
  // As if the first process had died before it wrote its tag.
  BOOST_TEST(load(std::string(whole).replace(page, 8, 8, '\0')).Total("requests") == 3000U);
}

BOOST_AUTO_TEST_CASE(RunRemovesTheFilesOfEndedProcessesAndKeepsTheirCounts) {
  // One process stays, and records again once the files of the others have gone.
  const Snapshot all = UnderRun(R"(
      server record 1 await go record 1000 _exit &
      server workers 150 record 2 _exit; server workers 150 record 3
      for i in {1..600}; do (($(ls $PERFTRACK_OUT | wc -l) < 64)) && break; sleep 0.1; done
      touch go; wait; ((i < 600)))");
  ExpectWhole(all, 1751);
}

BOOST_AUTO_TEST_CASE(ADirectoryThatIsKeptHasWhatWasFolded,
                     *boost::unit_test::precondition(HasCommand)) {
  const Outcome run = Shell(R"(mkdir tmp d; TMPDIR=tmp timeout 60 perftrack run -o d/out bash -c '
      server workers 100 record 2 _exit; rmdir d
      while (($(ls $PERFTRACK_OUT | wc -l) >= 64)); do sleep 0.1; done')");
  BOOST_TEST(Contains(run.err, "its records are kept in"), run.err);
  ExpectWhole(Load(fs::directory_iterator(path() / "tmp")->path()), 200);
}

BOOST_AUTO_TEST_CASE(DescendantsThatOutliveRunLeaveNothingBehind,
                     *boost::unit_test::precondition(HasCommand)) {
  const Outcome run = Shell(R"(mkdir tmp
      { TMPDIR=tmp perftrack run --wait 0 sh -c 'server record 1 await go workers 2 record 1 exec server record 1 2>late &'
        touch go; } | cat)");
  BOOST_TEST(Contains(run.err, "still running"), run.err);
  BOOST_TEST(fs::is_empty(path() / "tmp"));
  BOOST_TEST(ReadFile(path() / "late") == "");
}

BOOST_AUTO_TEST_CASE(ADescendantOfRunMayHaveADirectoryOfItsOwn) {
  ExpectWhole(UnderRun("server record 1; PERFTRACK_OUT=out server record 10"), 1);
  ExpectWhole(Load(path() / "out"), 10);
}

// A sleep takes at least as long as it was asked to, however busy the machine is.
BOOST_AUTO_TEST_CASE(ATimerEndsWhenItsProgramCallsExec) {
  const auto start = std::chrono::steady_clock::now();
  const Snapshot run = UnderRun("exec server exec-in-timer sleep 1");
  const std::chrono::duration<double> whole = std::chrono::steady_clock::now() - start;
  const double seconds = run.Find("t", "launcher", Kind::kTimer).Seconds();
  BOOST_TEST(seconds > 0.009);
  BOOST_TEST(seconds < whole.count() - 0.5);
}

BOOST_AUTO_TEST_CASE(ARelativeDirectoryIsOneForAllDescendants) {
  Quietly(R"(mkdir -p sub/deeper
      PERFTRACK_OUT=out sh -c 'server record 1; cd sub; sh -c "cd deeper; server record 10; :"; :'
      env -u PWD PERFTRACK_OUT=out timeout 60 env -C sub server record 100
      PERFTRACK_OUT=out sh -c 'cd sub; PERFTRACK_OUT=other server record 1000; :'
      export PERFTRACK_OUT=third; cd sub; server record 2; :)");
  ExpectWhole(Load(path() / "out"), 111);
  ExpectWhole(Load(path() / "sub/other"), 1000);
  ExpectWhole(Load(path() / "sub/third"), 2);
}

BOOST_AUTO_TEST_CASE(AFirstEventFitsOnASmallSignalStack) {
  ExpectWhole(InDirectory("handler"), 1);
  ExpectWhole(UnderRun("server use-up handler _exit"), 1);
  BOOST_TEST(Shell("PERFTRACK_OUT=/dev/null/out server handler").status == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
#endif
