#include "tests/cli/workspace.hpp"

namespace perftrack::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(gate, Workspace)

bool Trips(const char* percent, std::uint64_t before, std::uint64_t after,
           const char* category = "GC") {
  return !Gate(percent)
              .Check(Snapshot{{category, "k", before}}, Snapshot{{category, "k", after}})
              .empty();
}

BOOST_AUTO_TEST_CASE(TheLimitIsExact) {
  BOOST_TEST(!Trips("0.7", 1000, 1007));
  BOOST_TEST(Trips("0.699999999%", 1000, 1007));
  BOOST_TEST(Trips("0", UINT64_MAX - 1, UINT64_MAX));
  BOOST_TEST(!Trips("0", UINT64_MAX, UINT64_MAX));
  BOOST_TEST(!Trips("1e25", UINT64_MAX - 1, UINT64_MAX));
  for (const char* bad : {"", "%", "-1", "nan", "5,5", "1e-10", "1e99"}) {
    BOOST_CHECK_THROW(Gate{bad}, Error);
  }
}

BOOST_AUTO_TEST_CASE(ARiseFromZeroTripsButNoFallOrSample) {
  BOOST_TEST(Trips("1e25", 0, 1));
  BOOST_TEST(!Trips("0", 2, 1));
  BOOST_TEST(!Trips("0", 0, 1000, "vm.lines"));
}

BOOST_AUTO_TEST_CASE(AFallInOneKindDoesNotHideARiseInAnother) {
  const auto breaches =
      Gate("0").Check(Snapshot{{"GC", "k", 9}}, Snapshot{{"GC", "k", 1, Kind::kTimer}});
  BOOST_TEST_REQUIRE(breaches.size() == 1U);
  BOOST_TEST(breaches[0].Describe() == "GC: the timer count rose from 0 to 1");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
