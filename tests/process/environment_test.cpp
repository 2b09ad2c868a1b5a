#include <perftrack/detail/attributes.h>

#include <boost/test/unit_test.hpp>

#include "tests/support/shell.hpp"

namespace perftrack::test {

BOOST_AUTO_TEST_SUITE(environment)

BOOST_AUTO_TEST_CASE(EveryStageOfAProgramCounts) {
  const Outcome run = Shell("PERFTRACK_OUT=stderr lifetime");
  BOOST_TEST(run.status == 0);
  BOOST_TEST(run.out.empty());
  BOOST_TEST(Contains(run.err,
                      "Category : life\natexit 1\nconstructor 1\ndestructor 1\n"
                      "library constructor 1\nlibrary destructor 1\n"),
             run.err);
  BOOST_TEST(Contains(run.err, "\ncall 2\n"));
#ifndef PERFTRACK_TSAN_
  BOOST_TEST(Contains(run.err, "\nnew 12345 1\n"));
#endif
}

BOOST_AUTO_TEST_CASE(APlugInsCountsOutliveIt) {
  const Outcome run =
      Shell("PERFTRACK_OUT=stdout plugin_host " + Quote(BUILD_DIR "/lib/libtest_plugin.so"));
  BOOST_TEST(run.status == 0);
  BOOST_TEST(Contains(run.out, "Category : Binding\nThing 3\nconstant 3\nfunction 3\nindexed 3\n"),
             run.out);
}

BOOST_AUTO_TEST_CASE(NothingIsPrintedUnlessAskedOrWhileOff) {
  for (const char* settings : {"", "PERFTRACK=0 PERFTRACK_OUT=stderr"}) {
    const Outcome run = Shell(std::string(settings) + " scenarios everything");
    BOOST_TEST(run.status == 0);
    BOOST_TEST(run.out + run.err == "");
  }
}

BOOST_AUTO_TEST_CASE(TotalsHoldPastTheKeyLimit) {
  const Outcome run = Shell("PERFTRACK_MAX_KEYS=100 PERFTRACK_OUT=stderr scenarios keys 1000");
  BOOST_TEST(run.out == "2001 in 102\n");
  for (const char* part :
       {"\nconstant 1\n", "\n99 2\n(other) 1800\n", "Note: The limit of 100 keys"}) {
    BOOST_TEST(Contains(run.err, part), part);
  }
}

BOOST_AUTO_TEST_CASE(AHeavyKeyPastTheLimitIsNamedAfterAFlood) {
  const Outcome run = Shell("PERFTRACK_MAX_KEYS=100 late_keys 50000 1");
  const auto figure = [&](const std::string& label) -> std::uint64_t {
    const std::size_t at = run.out.find(label);
    return at != std::string::npos ? std::stoull(run.out.substr(at + label.size())) : 0;
  };
  for (const auto& [category, total] : {std::pair("event", 4000U),
                                        {"counted", 6000},
                                        {"value", 2000},
                                        {"timer", 2000},
                                        {"sampled", 2000}}) {
    const std::uint64_t named = figure(std::string(category) + " heavy >= ");
    BOOST_TEST(named >= 1700U, run.out);
    BOOST_TEST(named + figure(std::string(category) + " (other) = ") == total, run.out);
  }
  BOOST_TEST(!Contains(run.out, "one-off"), run.out);
  // In the next interval it is exact.
  BOOST_TEST(run.out.ends_with("flood of 50000 in 101\nevent heavy = 1\nflood of 0 in 0\n"),
             run.out);
}

BOOST_AUTO_TEST_CASE(AHeavyKeyIsNamedPastTheMemoryLimitToo) {
  const Outcome run = Shell("PERFTRACK_MAX_MEMORY=4 late_keys 50000 1");
  BOOST_TEST(Contains(run.out, "event heavy >= "), run.out);
  BOOST_TEST(Contains(run.out, "value heavy >= "), run.out);
  BOOST_TEST(Contains(run.out, "flood of 50000 in "), run.out);
}

BOOST_AUTO_TEST_CASE(KeysThatAreBarelyFrequentLeaveRoomForHeavierOnes) {
  const Outcome run = Shell("PERFTRACK_MAX_KEYS=100 late_keys 1500 150");
  BOOST_TEST(Contains(run.out, "flood of 225000 in 1125\n"), run.out);
  BOOST_TEST(Contains(run.out, "event heavy >= "), run.out);
}

BOOST_AUTO_TEST_CASE(BadSettingsAreNamed) {
  const Outcome run = Shell("PERFTRACK_VM_RATE=0 PERFTRACK_MAX_KEYS=many scenarios keys 3");
  BOOST_TEST(run.out == "7 in 4\n");
  BOOST_TEST(Contains(run.err, "PERFTRACK_VM_RATE must be a whole number from 1"));
  BOOST_TEST(Contains(run.err, "PERFTRACK_MAX_KEYS must be"));
}

BOOST_AUTO_TEST_CASE(AChildForkedAmidNewKeysStartsFromZero) {
  const Outcome run = Shell("scenarios fork-while-busy");
  BOOST_TEST(run.status == 0);
  BOOST_TEST(Contains(run.err, "Total busy = 500\nTotal c = 1\n"), run.err);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
