// Limits, signals, the choice of categories, and the observer's thread.
#include <fmt/format.h>
#include <perftrack/detail/attributes.h>

#include <boost/test/unit_test.hpp>
#include <perftrack/tools/load.hpp>
#include <perftrack/tools/run.hpp>

#include "tests/support/shell.hpp"

// A sanitizer needs address space of its own, and puts the host's malloc under the recorder.
#if defined(__SANITIZE_ADDRESS__) || defined(PERFTRACK_TSAN_)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SANITIZED
#endif
#endif

namespace perftrack::test {

BOOST_FIXTURE_TEST_SUITE(hazards, TempDir)

BOOST_AUTO_TEST_CASE(TotalsHoldPastTheMemoryLimit) {
  const Outcome run = Shell("PERFTRACK_MAX_MEMORY=4 hazards fill-memory");
  BOOST_TEST(run.out.starts_with("180000 180000 180000 180000 1\n"), run.out << run.err);
  BOOST_TEST(Contains(run.out, "The limit of 4 MiB of memory"));
  BOOST_TEST((!Contains(run.out, "PERFTRACK_MAX_KEYS") && !Contains(run.out, "missing")), run.out);
}

#ifndef SANITIZED
BOOST_AUTO_TEST_CASE(EachKeyKeepsItsCountWhenTheIndexCannotGrow) {
  for (const int edge : {4096, 8192, 16384, 32768}) {
    BOOST_TEST(Shell(fmt::format("hazards refuse-at-edge {}", edge)).out == "16008 1", edge);
  }
}

BOOST_AUTO_TEST_CASE(MemoryThatTheSystemRefusesIsNamed) {
  const std::string later = Shell("hazards refuse later").out;
  BOOST_TEST(later.starts_with("5001\nThe system refused memory"), later);
  BOOST_TEST(!Contains(later, "limit"));
  BOOST_TEST(Contains(Shell("hazards refuse").out, "the system refused memory"));
}

BOOST_AUTO_TEST_CASE(AHandlerMayRecordInTheMiddleOfMalloc) {
  for (const std::string keys : {"", "late-key"}) {
    BOOST_TEST(Shell("timeout 60 hazards record-in-malloc " + keys).out == "100");
  }
}

BOOST_AUTO_TEST_CASE(AHandlerMayExitInTheMiddleOfASnapshot) {
  BOOST_TEST(Shell("for i in {1..10}; do PERFTRACK_OUT=out timeout 60 hazards exit-in-snapshot || "
                   "exit; done")
                 .status == 0);
  BOOST_TEST(Load(path() / "out").Total("c") == 200'000U);
}
#endif

BOOST_AUTO_TEST_CASE(CategoriesCanBeChosen) {
  const auto with = [&](const std::string& choice) {
    return Shell("PERFTRACK=" + Quote(choice) + " hazards categories").out;
  };
  BOOST_TEST(with("1") == "Binding=2 GC=4 Opcodes=2 Other=2 Sizes=2 Timers=2 ");
  BOOST_TEST(with("GC, Binding") == "Binding=2 GC=4 ");
  BOOST_TEST(with("-Opcodes,-GC") == "Binding=2 Other=2 Sizes=2 Timers=2 ");
  BOOST_TEST(with("Timers,Opcodes") == "Opcodes=2 Timers=2 ");
  BOOST_TEST(with("gc") == "PERFTRACK names the category \"gc\", which hazards did not use.\n");
}

// A sleep takes at least as long as it was asked to, however busy the machine is.
BOOST_AUTO_TEST_CASE(TimersThatAreOpenAtAnExitOrAKillOrWhileRunningHaveTheirTime) {
  Shell("PERFTRACK_OUT=exit hazards end-inside-timers");
  Shell(
      "PERFTRACK_OUT=running hazards end-inside-timers wait >/dev/null 2>&1 & echo $! >pid;"
      "until [ -e running/*.live ]; do sleep 0.01; done");
  Snapshot killed;
  const std::string command[] = {BUILD_DIR "/bin/hazards", "end-inside-timers", "kill"};
  BOOST_TEST(Run(command, [&](const Snapshot& snapshot) { killed = snapshot; }) == 137);
  Snapshot running;
  for (int tries = 0; tries < 600 && running.Find("t", "codegen", Kind::kTimer).Seconds() < 0.049;
       ++tries) {
    usleep(50'000);
    running = Load(path() / "running");
  }
  Shell("kill $(cat pid)");
  for (const Snapshot& snapshot : {Load(path() / "exit"), killed, running}) {
    for (const char* key : {"main", "codegen"}) {
      const Record timer = snapshot.Find("t", key, Kind::kTimer);
      BOOST_TEST((timer.Seconds() >= 0.049 && timer.measures->open == 1), key);
    }
  }
}

// ThreadSanitizer has a thread of its own, and allows none in a forked child.
#ifndef PERFTRACK_TSAN_
BOOST_AUTO_TEST_CASE(OnlyAProgramWithASampledSiteHasAnObserver) {
  BOOST_TEST(Shell("unobserved").out == "1 threads\n");
  BOOST_TEST(Shell("PERFTRACK=0 observed").out == "1 threads\n");
  BOOST_TEST(Shell("observed signal").out == "2 threads\n");
  const Outcome off = Shell("PERFTRACK_OBSERVER=0 PERFTRACK_OUT=stderr observed");
  BOOST_TEST(off.out == "1 threads\n");
  BOOST_TEST(Contains(off.err, "their time is missing"), off.err);
  Shell("PERFTRACK_OBSERVER=0 PERFTRACK_OUT=off observed");
  const Record sleep = Load(path() / "off").Find("s", "sleep", Kind::kSampled);
  BOOST_TEST(sleep.count > 0U);
  BOOST_CHECK(sleep.measures->variance == 0);  // Or reports would show a time of 0.
}

BOOST_AUTO_TEST_CASE(TheObserverWorksAfterAForkAndInALiveFileAndEndsWithTheLastThread) {
  for (const std::string name : {"fork", "kill", "outlive-main", "early"}) {
    BOOST_TEST_CONTEXT(name) {
      // On a very busy machine, a run may end before the observer has had a turn.
      Snapshot all;
      for (int run = 0; run < 50 && all.Find("s", "sleep", Kind::kSampled).Seconds() == 0; ++run) {
        const Outcome outcome = Shell(fmt::format("{1} PERFTRACK_OUT={0} timeout 60 observed {0}",
                                                  name, name == "early" ? "EARLY=1" : ""));
        BOOST_REQUIRE(outcome.status == (name == "kill" ? 137 : 0));
        all = Load(path() / name);
      }
      BOOST_TEST(all.Find("s", "sleep", Kind::kSampled).Seconds() > 0);
      BOOST_TEST(all.Notices().empty());
    }
  }
}
#endif

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
