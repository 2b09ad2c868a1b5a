// PERFTRACK_OUT=DIR.
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <boost/test/unit_test.hpp>
#include <cstring>
#include <perftrack/tools/load.hpp>
#include <random>
#include <thread>

#include "tests/support/shell.hpp"

namespace perftrack::test {
namespace {

namespace fs = std::filesystem;

// Apart from the spare file, which only root leaves.
std::vector<fs::path> Files(const fs::path& directory) {
  std::vector<fs::path> files(fs::directory_iterator(directory), {});
  std::erase_if(files, [](const fs::path& file) { return file.extension() == ".spare"; });
  return files;
}

void ExpectEverything(const Snapshot& snapshot) {
  BOOST_TEST(snapshot.Total("c") == 5U);
  BOOST_TEST(snapshot.Find("c", "k", Kind::kEvent).Seconds() == 10e-6);
  BOOST_TEST(snapshot.Total("s") == 5U);
  BOOST_TEST(snapshot.Total("vm.lines") == 50U);
  const Distribution values = snapshot.Find("v", "k", Kind::kValue).measures->values;
  BOOST_TEST(
      (values.count() == 5 && values.sum() == 500 && values.min() == -100 && values.max() == 300));
  BOOST_TEST(snapshot.Find("t", "inner", Kind::kTimer).measures->values.count() == 5U);
  const auto tree = snapshot.call_tree();
  BOOST_TEST(std::count_if(tree.begin(), tree.end(),
                           [](auto& node) { return node.kind == Kind::kTimer; }) == 2);
  BOOST_TEST(snapshot.records().front().module == "scenarios");
  BOOST_TEST(snapshot.origin().processes.at(0).command.at(1) == "everything");
  BOOST_TEST(snapshot.origin().fastest_clock > 0);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(live, TempDir)

BOOST_AUTO_TEST_CASE(CountsSurviveEveryKindOfEnd) {
  for (const std::string end : {"return", "_exit", "abort", "exec"}) {
    BOOST_TEST_CONTEXT(end) {
      Shell(
          fmt::format("ulimit -c 0; umask 0; PERFTRACK_OUT=new/{0} scenarios everything {0}", end));
      const auto files = Files(path() / "new" / end);
      BOOST_REQUIRE(files.size() == 1U);
      BOOST_TEST(files[0].extension() == (end == "return" ? ".json" : ".live"));
      BOOST_TEST(
          (fs::status(files[0]).permissions() == (fs::perms::owner_read | fs::perms::owner_write)));
      ExpectEverything(Load(files[0]));
    }
  }
}

BOOST_AUTO_TEST_CASE(AFileOfEachReleasedVersionStillOpens) {
  for (const int version : {1, 2}) {
    Shell(fmt::format("gzip -dc {}/version{}.live.gz >old.live", Quote(SOURCE_DIR "/tests/process"),
                      version));
    ExpectEverything(Load(path() / "old.live"));
  }
}

BOOST_AUTO_TEST_CASE(DamageIsNamed) {
  Shell("PERFTRACK_OUT=out scenarios everything _exit");
  const std::string whole = ReadFile(Files(path() / "out").at(0));
  const auto expect = [&](const std::string& bytes, const char* cause) {
    WriteFile(path() / "bad.live", bytes);
    BOOST_CHECK_EXCEPTION(Load(path() / "bad.live"), Error, [&](const Error& error) {
      return Contains(error.what(), "bad.live") && Contains(error.what(), cause);
    });
  };
  expect(whole.substr(0, 100), "cut short");
  expect(whole.substr(0, 8192), "cut short");
  expect(std::string(whole).replace(16, 1, "\3"), "version 3");
  expect(std::string(whole).replace(4288, 1, "\1"), "at byte 4288");
}

BOOST_AUTO_TEST_CASE(NoRecordsMeansNoFile) {
  BOOST_TEST(Shell("PERFTRACK_OUT=out scenarios nothing").status == 0);
  BOOST_TEST(Files(path()).empty());
}

BOOST_AUTO_TEST_CASE(AForkedChildHasItsOwnFile) {
  for (const std::string end : {"_exit", "return"}) {
    BOOST_TEST(Shell(fmt::format("PERFTRACK_OUT={0} scenarios fork {0}", end)).status == 0);
    const Snapshot both = Load(path() / end);
    BOOST_TEST(Files(path() / end).size() == 2U);
    BOOST_TEST(both.Count("c", "k") == 8U);
    BOOST_TEST(both.Count("indexed", "k") == 8U);
    BOOST_TEST((both.Total("t") == 1 && both.Total("s") == 1));
  }
}

BOOST_AUTO_TEST_CASE(AnUnwritableDirectoryIsSaidOnce) {
  const Outcome run = Shell("touch file; PERFTRACK_OUT=file/out scenarios keys 10");
  BOOST_TEST(run.status == 0);
  BOOST_TEST(run.out == "21 in 11\n");
  BOOST_TEST(run.err.ends_with("file/out: Not a directory; counting in memory\n"), run.err);
  BOOST_TEST(std::count(run.err.begin(), run.err.end(), '\n') == 1);
}

BOOST_AUTO_TEST_CASE(AFileThatCannotGrowIsSaidOnceAndMarked) {
  const Outcome run = Shell("ulimit -f 200; PERFTRACK_OUT=out scenarios keys 50000");
  BOOST_TEST(run.status == 0);
  BOOST_TEST(run.out == "100001 in 50001\n");
  BOOST_TEST(std::count(run.err.begin(), run.err.end(), '\n') == 1, run.err);
  BOOST_TEST(Files(path() / "out").size() == 1U);
  BOOST_TEST(Contains(Load(path() / "out").Notices().at(0), "could not grow"));
}

BOOST_AUTO_TEST_CASE(EveryEventThatReturnedSurvivesSigkill) {
  std::mt19937 random(7);
  for (int round = 0; round < 12; ++round) {
    const TempDir dir;
    std::string progress = dir / "progress";
    WriteFile(progress, std::string(8, '\0'));
    const auto returned = [&] {
      std::uint64_t count = 0;
      std::memcpy(&count, ReadFile(progress).data(), sizeof count);
      return count;
    };
    std::string words[] = {BUILD_DIR "/bin/scenarios", "until-killed",
                           "PERFTRACK_OUT=" + (dir / "out").string()};
    char* const arguments[] = {words[0].data(), words[1].data(), progress.data(), nullptr};
    char* const environment[] = {words[2].data(), nullptr};
    pid_t child = 0;
    BOOST_REQUIRE(posix_spawn(&child, arguments[0], nullptr, nullptr, arguments, environment) == 0);
    while (returned() == 0) std::this_thread::yield();
    const std::uint64_t before = returned();
    BOOST_CHECK_NO_THROW(BOOST_TEST(Load(dir / "out").Total("growing") >= before));
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 10'000));
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);

    const Snapshot snapshot = Load(dir / "out");
    for (const char* category : {"constant", "growing", "v", "t"}) {
      BOOST_TEST(snapshot.Total(category) - returned() <= 1U, category);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
