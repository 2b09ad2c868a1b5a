#include <fmt/format.h>
#include <unistd.h>

#include <boost/test/unit_test.hpp>
#include <perftrack/tools/load.hpp>

#include "tests/support/shell.hpp"

namespace perftrack::test {
namespace {

constexpr int kRanks = 8;

// Where one run of ranks.cpp left its files.
const TempDir& Job() {
  static const TempDir dir;
  // Open MPI does not free all its memory at exit.
  static const Outcome outcome = dir.Shell(
      fmt::format("ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 timeout 300 mpirun {} --oversubscribe "
                  "--mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo -n {} mpi_ranks",
                  geteuid() == 0 ? "--allow-run-as-root" : "", kRanks));
  BOOST_TEST_REQUIRE(outcome.status == 0, outcome.err);
  return dir;
}

Snapshot Result(std::string_view name, int rank) {
  return Load(Job() / fmt::format("{}.{}", name, rank));
}

Snapshot SumOfFirst(int ranks) {
  Snapshot sum;
  for (int rank = 0; rank < ranks; ++rank) sum = Merge(sum, Result("own", rank));
  return sum;
}

BOOST_AUTO_TEST_CASE(RankZeroGetsTheMergeAndTheOthersNothing) {
  BOOST_TEST(Result("world", 0).Count("Ranks", "sum") == 36U);
  BOOST_CHECK(Result("world", 0) == SumOfFirst(kRanks));
  for (int rank = 1; rank < kRanks; ++rank) BOOST_CHECK(Result("world", rank) == Snapshot());
}

BOOST_AUTO_TEST_CASE(MessagesTravelInPieces) {
  BOOST_CHECK(Result("pieces", 0) == SumOfFirst(kRanks));
}

BOOST_AUTO_TEST_CASE(GroupsOfSevenAndOfOneWork) {
  BOOST_CHECK(Result("group", 0) == SumOfFirst(7));
  BOOST_CHECK(Result("group", 7) == Result("own", 7));
}

BOOST_AUTO_TEST_CASE(AllRanksLearnThatOneFailed) {
  for (const int failing : {0, 6}) {
    for (int rank = 0; rank < kRanks; ++rank) {
      BOOST_TEST(ReadFile(Job() / fmt::format("failure{}.{}", failing, rank)) ==
                 fmt::format("cannot reduce the snapshots: rank {}: std::bad_alloc", failing));
    }
  }
}

}  // namespace
}  // namespace perftrack::test
