#include <boost/test/unit_test.hpp>
#include <set>

#include "tests/format_out/examples.hpp"
#include "tests/support/random_snapshot.hpp"
#include "tests/support/scopes_snapshot.hpp"

namespace perftrack::test {

BOOST_AUTO_TEST_CASE(PrometheusFigures) {
  const std::string metrics = Report(Small(), {.format = "prometheus"});
  for (const char* line : {
           R"(events_total{category="GC",key="minor"} 9)",
           R"(events_estimated_seconds{category="GC"} 0.00048)",
           R"(values_bucket{category="Heap",key="size",le="0"} 1)",
           R"(values_bucket{category="Heap",key="size",le="100"} 2)",
           R"(values_bucket{category="Heap",key="size",le="220"} 4)",
           R"(values_sum{category="Heap",key="size"} 316)",
           R"(timer_calls_total{category="Phase",key="parse"} 3)",
           R"(timer_self_seconds_total{category="Phase",key="parse"} 0.000004)",
           R"(timer_seconds_bucket{category="Phase",key="parse",le="0.0000022"} 0)",
           R"(timer_seconds_bucket{category="Phase",key="parse",le="0.0000047"} 2)",
           R"(timer_seconds_bucket{category="Phase",key="parse",le="+Inf"} 2)",
           R"(timer_seconds_count{category="Phase",key="parse"} 2)",
           R"(sampled_calls_total{category="Hot",key="decode"} 1000)",
           R"(sampled_estimated_seconds{category="Hot",key="decode"} 0.00005)",
           R"(sampled_margin_seconds{category="Hot",key="decode"} 0.00000196)",
       }) {
    CHECK_HAS(metrics, "\nperftrack_" + std::string(line) + "\n");
  }
  CHECK_HAS(
      Report(Snapshot{Measured({"c", "k", 0, Kind::kTimer}, {-1500})}, {.format = "prometheus"}),
      "_sum{category=\"c\",key=\"k\"} -0.0000015\n");
  CHECK_HAS(Report(Snapshot{{"c", "a\n\"\x1b", 1}}, {.format = "prometheus"}),
            R"(key="a\n\"\\x1b"})");
}

BOOST_AUTO_TEST_CASE(PromtoolAcceptsUniqueSeries) {
  std::mt19937_64 random(2);
  const Snapshot snapshot = Merge(
      {Small(), ScopesSnapshot(), AwkwardEvents(), AwkwardEverywhere(), RandomSnapshot(random)});
  for (const Splits by : {Splits(), Splits{Split::kModule}}) {
    const std::string metrics = Report(snapshot, {.format = "prometheus", .by = by});
    BOOST_TEST(Through("promtool check metrics <in 2>&1", metrics).empty());
    // promtool does not look for repeats.
    std::set<std::string> series;
    for (const std::string& line : Lines(metrics)) {
      if (line.starts_with('#')) continue;
      BOOST_REQUIRE_MESSAGE(series.insert(line.substr(0, line.rfind(' '))).second, line);
    }
  }
}

}  // namespace perftrack::test
