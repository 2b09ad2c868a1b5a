#include <perftrack/perftrack.h>

#include <sstream>

#include "tests/record/fixtures.hpp"
#include "tests/record/from_c.h"
#include "tests/support/shell.hpp"

namespace perftrack::test {

BOOST_FIXTURE_TEST_SUITE(c, FakeClock)

BOOST_AUTO_TEST_CASE(BothLanguagesAddToTheSameKeys) {
  NoteFromC("shared");
  NoteFromC("shared");
  PERFTRACK_NOTE_EVENT("c", "shared");
  PERFTRACK_NOTE_EVENTF(std::string("c"), "shared");
  ExpectCounts("c",
               {{"shared", 28}, {"-1", 2}, {"1", 2}, {"2", 2}, {"a", 2}, {"b", 2}, {"(null)", 2}});
  ExpectCounts("wide", {{std::string(1999, ' ') + "7", 2}});
  ExpectCounts("vm.lines", {{"f.c:3", 200}});
  BOOST_TEST((TakeSnapshot().Find("sizes", "shared", Kind::kValue).measures->values.sum() == -14));
  uint64_t count = 0;
  BOOST_TEST(perftrack_count("c", "shared", &count) == 0);
  BOOST_TEST(count == 28U);
}

BOOST_AUTO_TEST_CASE(KeysHavePieces) {
  NotePiecesFromC("max", 2);
  PERFTRACK_NOTE_EVENT("pieces", "max/2");
  ExpectCounts("pieces",
               {{"max/2", 2}, {"generation 1", 1}, {"mm18446744073709551615 0.5 0.1 true", 1}});
  BOOST_TEST(TakeSnapshot().Find("rounded", "max2", Kind::kValue).measures->values.max() == 100);
}

BOOST_AUTO_TEST_CASE(ScopesEndWithTheirBlock) {
  RunScopesInC(1, [] {
    Work(3);
    perftrack_private_observe(10, 0);
  });
  perftrack_private_observe(10, 0);
  BOOST_TEST(Figures("depth 1") == "1 0 1 6 3");
  BOOST_TEST(Figures("step", Kind::kSampled) == "2 0 0 20 20");
  BOOST_TEST(Figures("sampled", Kind::kSampled) == "2 1 0 20 0");
  ExpectCounts("Functions", {{"RunScopesInC", 2}});
}

BOOST_AUTO_TEST_CASE(TheNextSampledScopeClearsThoseThatAJumpLeft) {
  JumpOverSampledScopes(1000, [] { perftrack_private_observe(10, 0); });
  perftrack_private_observe(10, 0);
  BOOST_TEST(Figures("left", Kind::kSampled) == "1000 0 0 0 0");
  BOOST_TEST(Tree(Kind::kSampled) == "after=10 left=0 ");
}

BOOST_AUTO_TEST_CASE(TimersRecoverFromAMillionJumps) {
  JumpOverTimers(1'000'000, [] { ++FakeClock::now; });
  const Snapshot snapshot = TakeSnapshot();
  BOOST_TEST(snapshot.Total("jumps") == 2'500'003U);
  // Only "a" is ever open twice, at depth 3. Stale frames would make far more calls recursive.
  BOOST_TEST(snapshot.Find("jumps", "a", Kind::kTimer).measures->recursive == 250'000U);
  BOOST_TEST(snapshot.Find("jumps", "b", Kind::kTimer).measures->recursive == 0U);
  BOOST_TEST(snapshot.call_tree().size() == 12U);
  const auto outer = snapshot.Find("jumps", "outer", Kind::kTimer).measures;
  BOOST_TEST(outer->values.count() == 1U);
  BOOST_TEST((outer->values.sum() == 2 && outer->self_ns == 2));
}

BOOST_AUTO_TEST_CASE(DumpsGoToAFileAndFailuresHaveAMessage) {
  NoteFromC("k");
  const TempDir dir;
  FILE* file = std::fopen((dir / "out").c_str(), "w");
  BOOST_TEST(perftrack_dump_distributions(file) == 0);
  std::fclose(file);
  std::ostringstream expected;
  DumpDistributions(expected);
  BOOST_TEST(ReadFile(dir / "out") == expected.str());

  file = std::fopen("/dev/full", "w");
  BOOST_TEST(perftrack_dump_stats(file) == -1);
  std::fclose(file);
  BOOST_TEST(Contains(perftrack_last_error(), "No space left"));
  BOOST_TEST(perftrack_set_vm_rate(0) == -1);
  BOOST_TEST(Contains(perftrack_last_error(), "rate is 0"));
  BOOST_TEST(perftrack_save((dir / "absent/out.json").c_str()) == -1);
  BOOST_TEST(Contains(perftrack_last_error(), "absent/out.json"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
