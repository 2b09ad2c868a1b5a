// Values, VM steps and Profile.
#include <random>
#include <thread>

#include "tests/record/fixtures.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::test {
namespace {

void RunLoop(int rounds, int* evaluated = nullptr) {
  for (int step = 0; step < rounds * 8; ++step) {
    PERFTRACK_VM_STEP(step % 8, "loop", "f", evaluated != nullptr ? ++*evaluated * 0 : 0);
  }
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(sampling, FakeClock)

BOOST_AUTO_TEST_CASE(ValuesAgreeWithTheModelThroughResets) {
  std::mt19937_64 random(6);
  for (int round = 0; round < 64; ++round) {
    Reset();
    Distribution expected;
    for (int i = 0; i < 2000; ++i) {
      const std::int64_t edges[] = {100,  220,           470,           1000,
                                    2200, 4'700'000'000, INT64_MAX - 1, INT64_MIN + 1};
      const std::int64_t value =
          i % 4 == 0 && round % 2 == 0
              ? edges[random() % 8] + (static_cast<int>(random() % 3) - 1)
              : static_cast<std::int64_t>(random()) >> (round | random() % 16);
      PERFTRACK_NOTE_VALUE("v", value, "k");
      expected.Add(value);
    }
    BOOST_REQUIRE(TakeSnapshot().Find("v", "k", Kind::kValue).measures->values == expected);
  }
}

BOOST_AUTO_TEST_CASE(ValuesOutOfRangeAreHeldToIt) {
  PERFTRACK_NOTE_VALUE("v", UINT64_MAX, "held");
  PERFTRACK_NOTE_VALUE("v", -1e300, "held");
  const Distribution values = TakeSnapshot().Find("v", "held", Kind::kValue).measures->values;
  BOOST_TEST(values.min() == INT64_MIN);
  BOOST_TEST(values.max() == INT64_MAX);
}

BOOST_AUTO_TEST_CASE(DurationsAreNanoseconds) {
  using namespace std::chrono;
  const auto sum_of = [](auto duration) {
    Reset();
    PERFTRACK_NOTE_VALUE("v", duration, "wait");
    return static_cast<std::int64_t>(
        TakeSnapshot().Find("v", "wait", Kind::kValue).measures->values.sum());
  };
  BOOST_TEST(sum_of(nanoseconds(INT64_MAX - 1)) == INT64_MAX - 1);
  BOOST_TEST(sum_of(-3ms) == -3'000'000);
  BOOST_TEST(sum_of(2h) == 7'200'000'000'000);
  BOOST_TEST(sum_of(duration<double>(0.25)) == 250'000'000);
  BOOST_TEST(sum_of(duration<int, std::ratio<1, 3>>(2)) == 666'666'667);
  BOOST_TEST(sum_of(hours::max()) == INT64_MAX);
}

BOOST_AUTO_TEST_CASE(FractionsAreRoundedAndSaidToBeIfThatMatters) {
  for (const double value : {1000.25, 2000.5, -3000.9}) PERFTRACK_NOTE_VALUE("v", value, "large");
  const Distribution large = TakeSnapshot().Find("v", "large", Kind::kValue).measures->values;
  BOOST_TEST((large.min() == -3001 && large.max() == 2001));
  Reset();
  PERFTRACK_NOTE_VALUE("v", 1000.25, "large");
  BOOST_TEST(Notices() == "");
  for (const float value : {0.25F, 0.5F, 0.9F}) PERFTRACK_NOTE_VALUE("v", value, "small");
  PERFTRACK_NOTE_EVENTS("e", 0.4, "part");
  BOOST_TEST(Contains(Notices(), "the sum of v: small from 1.65 to 2."), Notices());
  BOOST_TEST(Contains(Notices(), "the sum of e: part from 0.4 to 0."), Notices());
  Reset();
  BOOST_TEST(Notices() == "");
}

BOOST_AUTO_TEST_CASE(RateOneCountsEveryStepOnEveryThread) {
  SetVmRate(1000);
  RunLoop(3);
  SetVmRate(1);
  Reset();
  std::thread other([] { RunLoop(100); });
  RunLoop(50);
  other.join();
  ExpectCounts("vm.functions", {{"loop", 1200}});
  BOOST_TEST(TakeSnapshot().Count("vm.instructions", "7") == 150U);
  BOOST_CHECK_THROW(SetVmRate(0), Error);
}

BOOST_AUTO_TEST_CASE(EachInstructionOfALoopGetsItsShare) {
  SetVmRate(1000);
  int evaluated = 0;
  RunLoop(4'000'000, &evaluated);
  BOOST_TEST(evaluated == 32'000);
  const Counts counts = CountsOf("vm.instructions");
  BOOST_TEST(counts.size() == 8U);
  // A standard deviation is 59 samples.
  for (const auto& [name, steps] : counts)
    BOOST_TEST(std::abs(static_cast<double>(steps) - 4e6) < 360e3);
  ExpectCounts("vm.lines", {{"f:0", 32'000'000}});
}

BOOST_AUTO_TEST_CASE(ShortThreadsAreNotLostToSampling) {
  SetVmRate(1000);
  for (int i = 0; i < 1000; ++i) std::thread([] { RunLoop(25); }).join();
  BOOST_TEST(std::abs(static_cast<double>(TakeSnapshot().Total("vm.functions")) - 200'000) <= 2000);
}

BOOST_AUTO_TEST_CASE(ProfileFollowsItsRules) {
  std::vector<std::uint64_t> counts;
  const auto run = [&](std::uint64_t cost, double limit) {
    counts.clear();
    return Profile([&](std::uint64_t count) { return counts.emplace_back(count) * cost; }, limit);
  };
  const auto [median, spread, samples] = run(2500, 1e6);
  BOOST_TEST((median == 2500 && spread == 0 && samples == 50));
  BOOST_TEST((counts[0] == 1 && counts[2] == 3 && counts[3] == 4 && counts[49] == 4));
  BOOST_TEST(run(300'000, 1e6).samples == 4U);
  BOOST_TEST(run(5'000'000, 1e6).samples == 1U);
  BOOST_TEST(run(1, 0).samples == 1U);
  BOOST_TEST((run(0, 1e6).spread == 0 && counts.back() == 10));

  std::uint64_t next = 0;
  const ProfileResult rising =
      Profile([&](std::uint64_t) { return next += 100; }, std::chrono::microseconds(1));
  BOOST_TEST((rising.median == 250 && rising.spread == 0.6));
}

BOOST_AUTO_TEST_CASE(ProfileTimesAPlainCallableLessTheClock) {
  SetClock([] { return now += 30; }, 1e9);
  BOOST_TEST(Profile([] { return now += 7; }, std::chrono::milliseconds(1)).median == 7);
}

BOOST_FIXTURE_TEST_CASE(TheClockRateAgreesWithTheSystems, Fresh) {
  // Each bound brackets the readings, so a busy machine widens them and cannot fail this.
  using Steady = std::chrono::steady_clock;
  const auto outer_start = Steady::now();
  const std::uint64_t start = ReadCycles();
  const auto inner_start = Steady::now();
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  const auto inner_end = Steady::now();
  const double seconds = static_cast<double>(ReadCycles() - start) / CyclesPerSecond();
  BOOST_TEST(seconds > 0.995 * std::chrono::duration<double>(inner_end - inner_start).count());
  BOOST_TEST(seconds < 1.005 * std::chrono::duration<double>(Steady::now() - outer_start).count());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
