#include <oneapi/tbb/concurrent_hash_map.h>
#include <oneapi/tbb/concurrent_unordered_map.h>

#include <boost/container/flat_map.hpp>
#include <boost/test/unit_test.hpp>
#include <map>
#include <perftrack/histogram.hpp>
#include <sstream>
#include <unordered_map>

namespace perftrack::test {

using Maps = std::tuple<std::map<std::string, int>, std::unordered_map<std::string, std::uint64_t>,
                        boost::container::flat_map<std::string, long>,
                        tbb::concurrent_hash_map<std::string, int>,
                        tbb::concurrent_unordered_map<std::string, std::atomic<long>>>;

BOOST_AUTO_TEST_SUITE(histogram)

BOOST_AUTO_TEST_CASE_TEMPLATE(AnyMapWillDo, Map, Maps) {
  Map map;
  IncrementEntry(map, "b");
  IncrementEntry(map, std::string_view("b"));
  IncrementEntry(map, std::string("z\n"));
  // TBB's iterator casts a marker to a pointer in buckets that it has not yet rehashed.
  if constexpr (requires { map.rehash(); }) map.rehash();
  AddHistograms(map, std::map<std::string, int>{{"a", 2}, {"b", 1}});
  AddHistograms(map, map);
  std::ostringstream out;
  DumpHistogram(map, out);
  BOOST_TEST(out.str() == "z\\n 2\na 4\nb 6\n");
}

BOOST_AUTO_TEST_CASE(CountsSaturateAndKeysMayBeNumbers) {
  std::map<int, std::uint8_t> map{{7, 200}};
  AddHistograms(map, map);
  std::ostringstream out;
  DumpHistogram(map, out);
  BOOST_TEST(out.str() == "7 255\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
