#include <fmt/format.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <thread>

#include "tests/format_in/loading.hpp"

namespace perftrack::test {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(FILE* pipe) const { pclose(pipe); }
};
using Pipe = std::unique_ptr<FILE, Closer>;

std::string Recorder(const TempDir& dir, std::string_view ending) {
  return fmt::format("PERFTRACK_OUT={} {} {}", Quote(dir.path()),
                     Quote(BUILD_DIR "/bin/format_in_recorder"), ending);
}

// A directory with the live file, b.live, of a process that ended without warning.
struct Vanished {
  Vanished() {
    BOOST_REQUIRE(Shell(Recorder(dir, "vanish")).status == 0);
    // Root leaves a spare file too.
    BOOST_REQUIRE(
        Shell(fmt::format("cd {} && rm -f *.spare && mv *.live b.live", Quote(dir.path())))
            .status == 0);
  }

  void SavePrice(std::string_view name, const std::string& host, std::uint64_t fs,
                 CostSource source = CostSource::kMeasured) const {
    SnapshotBuilder builder;
    builder.Add(Origin{.prices = {{"Methods", source, host, fs, fs}}});
    Save(builder.Build(), dir / name);
  }

  TempDir dir;
  fs::path live = dir / "b.live";
};

bool HasPrice(const Snapshot& snapshot, CostSource source, std::uint64_t fs) {
  const auto& prices = snapshot.origin().prices;
  return snapshot.records("Methods")[0].cost_fs == Int128{3} * fs &&
         std::any_of(prices.begin(), prices.end(), [&](const Price& price) {
           return price.source == source && price.lowest_fs == fs;
         });
}

BOOST_FIXTURE_TEST_SUITE(live_files, Vanished)

BOOST_AUTO_TEST_CASE(EveryKindOfRecordIsRead) {
  const Snapshot loaded = Load(dir.path());
  BOOST_TEST(loaded.Count("Methods", "call") == 3U);
  BOOST_TEST(loaded.Find("GC", "bytes", Kind::kValue).measures->values.min() == -150);
  BOOST_TEST(loaded.Count("Phases", "step", Kind::kSampled) == 1U);
  BOOST_TEST(std::count_if(loaded.call_tree().begin(), loaded.call_tree().end(),
                           [](const CallNode& node) { return node.kind == Kind::kTimer; }) == 2);
}

BOOST_AUTO_TEST_CASE(StdinMayBeAPipe) {
  Save(Load(live), dir / "saved");
  const int own_stdin = dup(STDIN_FILENO);
  for (const fs::path& file : {live, dir / "saved"}) {
    const Pipe pipe(popen(fmt::format("cat {}", Quote(file)).c_str(), "r"));
    dup2(fileno(pipe.get()), STDIN_FILENO);
    BOOST_CHECK_NO_THROW(BOOST_CHECK(Load("-") == Load(live)));
    dup2(own_stdin, STDIN_FILENO);
  }
  close(own_stdin);
}

BOOST_AUTO_TEST_CASE(ATruncatedFileIsNamed) {
  fs::resize_file(live, 100);
  BOOST_CHECK(Says(ErrorOf([&] { Load(dir.path()); }), "b.live: "));
}

BOOST_AUTO_TEST_CASE(CostsComeFromTheSameHostOrElseFromHere) {
  const std::string host = Load(live).origin().processes.at(0).host;
  SavePrice("other.json", "another host", 1);
  SavePrice("set.json", host, 2, CostSource::kSet);
  const std::uint64_t here = CostModel::Measured().prices()[2].lowest_fs;
  BOOST_CHECK(HasPrice(Load(dir.path()), CostSource::kReader, here));
  SavePrice("a.json", host, 9);
  SavePrice("c.json", host, 7);
  SavePrice("d.json", host, 8);
  BOOST_CHECK(HasPrice(Load(dir.path()), CostSource::kSameHost, 7));
}

BOOST_AUTO_TEST_CASE(EventsBesideScopesGetNoTypicalCost) {
  const Snapshot loaded = Load(live);
  const Record events = loaded.Find("Fields", "slot", Kind::kEvent);
  BOOST_TEST((events.count == 1 && events.cost_fs == 0));
}

BOOST_AUTO_TEST_CASE(ASnapshotStandsInForAFileThatWentAfterTheListing) {
  const tbb::global_control in_order(tbb::global_control::max_allowed_parallelism, 1);
  Save(Snapshot(), dir / "a.json");
  const auto swap = [&](std::size_t, std::size_t) {
    Save(Snapshot{{"Runs", "done", 5}}, dir / "b.json");
    fs::remove(live);
  };
  BOOST_TEST(Load(dir.path(), {.progress = swap}).Total("Runs") == 5U);
}

BOOST_AUTO_TEST_CASE(ProcessesAreCountedOnceWhileTheyExit) {
  constexpr std::uint64_t kRuns = 50;
  std::vector<Pipe> running;
  while (running.size() + 1 < kRuns) {
    running.emplace_back(popen(Recorder(dir, "wait").c_str(), "w"));
  }
  for (int tries = 0; Load(dir.path()).Total("Runs") < kRuns; ++tries) {
    BOOST_REQUIRE(tries < 6000);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  std::atomic<bool> ended = false;
  const std::jthread ending([&] {
    running.clear();
    ended = true;
  });
  do {
    BOOST_REQUIRE_EQUAL(Load(dir.path()).Total("Runs"), kRuns);
  } while (!ended);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
