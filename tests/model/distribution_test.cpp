#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <perftrack/distribution.hpp>
#include <random>

#include "perftrack/model/edges.hpp"

namespace perftrack::test {

BOOST_AUTO_TEST_SUITE(distribution)

BOOST_AUTO_TEST_CASE(EmptyHasNoPercentiles) { BOOST_TEST(!Distribution().Percentile(50)); }

BOOST_AUTO_TEST_CASE(NoBucketStraddlesARowEdge) {
  for (const std::int64_t edge : model::kRowEdges) {
    BOOST_TEST(Distribution::BucketOf(edge).high == edge);
    BOOST_TEST(Distribution::BucketOf(edge + 1).low == edge + 1);
  }
}

BOOST_AUTO_TEST_CASE(SumsDoNotWrap) {
  Distribution values;
  values.Add(INT64_MAX, 4);
  values.Add(INT64_MIN);
  BOOST_TEST((values.sum() == Int128{INT64_MAX} * 3 - 1));
  BOOST_TEST(values.min() == INT64_MIN);
}

BOOST_AUTO_TEST_CASE(PercentilesAgreeWithASortedArray) {
  std::mt19937_64 random(3);
  for (int round = 0; round < 200; ++round) {
    std::vector<std::int64_t> values(1 + random() % 2000);
    Distribution whole;
    Distribution halves[2];
    for (std::int64_t& value : values) {
      value = static_cast<std::int64_t>(random()) >> (round % 64 | random() % 8);
      whole.Add(value);
      halves[random() % 2].Add(value);
    }
    halves[0].Add(halves[1]);
    BOOST_REQUIRE(halves[0] == whole);
    std::sort(values.begin(), values.end());
    for (const std::size_t permille : {1, 250, 500, 900, 990, 999, 1000}) {
      const auto exact = static_cast<double>(values[(values.size() * permille + 999) / 1000 - 1]);
      const auto found = static_cast<double>(*whole.Percentile(static_cast<double>(permille) / 10));
      BOOST_REQUIRE_LE(std::abs(found - exact), std::abs(exact) / 100);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
