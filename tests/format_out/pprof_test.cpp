#include <boost/test/unit_test.hpp>

#include "tests/format_out/examples.hpp"

namespace perftrack::test {
namespace {

// With each run of spaces as one.
std::string Pprof(const Snapshot& snapshot, const std::string& arguments,
                  ReportOptions options = {}) {
  options.format = "pprof";
  return Through("gzip -t <in; go tool pprof " + arguments + " in | tr -s ' '",
                 Report(snapshot, options));
}

}  // namespace

BOOST_AUTO_TEST_CASE(PprofKeepsKindsApart) {
  CHECK_HAS(Pprof(Small(), "-raw"),
            "events/count[dflt] estimated_cost/nanoseconds values/count calls/count "
            "time/nanoseconds sampled_calls/count estimated_time/nanoseconds\n");
  const std::string events = Pprof(Small(), "-traces");
  CHECK_HAS(events, " 9 minor\n GC\n");
  CHECK_HAS(Pprof(Small(), "-top"), "of 512 total");
  CHECK_HAS(Pprof(Small(), "-top -sample_index=estimated_cost"), "of 480us total");
  CHECK_HAS(Pprof(Small(), "-top -sample_index=estimated_time"), "of 50us total");
  CHECK_HAS(Pprof(Small(), "-comments"), "Hot is good to ±1960 ns");
}

BOOST_AUTO_TEST_CASE(PprofOpensOnTheTimeOfTimers) {
  const Snapshot timers = Small().Select([](const Record& r) { return r.kind == Kind::kTimer; });
  CHECK_HAS(Pprof(timers, "-raw"), "calls/count time/nanoseconds[dflt]\n");
  CHECK_HAS(Pprof(timers, "-traces"), " 2us lex\n parse\n main\n");
  CHECK_HAS(Pprof(timers, "-top"), " 6us 60.00% parse\n");
}

BOOST_AUTO_TEST_CASE(PprofLabelsModules) {
  CHECK_HAS(Pprof(Small(), "-top -tagfocus=module=lib.so", {.by = {Split::kModule}}),
            "accounting for 4, ");
}

BOOST_AUTO_TEST_CASE(PprofKeepsKeysDistinct) {
  const std::string top = Pprof(AwkwardEvents(), "-top -nodefraction=0");
  const std::string rows = top.substr(top.find("cum%\n"));
  BOOST_TEST(Lines(rows).size() == AwkwardNames().size() + 2, top);  // The title and the category.
  CHECK_HAS(top, " f<int>(int)\n");
}

BOOST_AUTO_TEST_CASE(PprofAtItsLimits) {
  CHECK_HAS(Pprof({}, "-raw"), "events/count");
  const std::string huge = Pprof(Snapshot{{"c", std::string(100'000, 'k'), UINT64_MAX}}, "-raw");
  CHECK_HAS(huge, "9223372036854775807");
  CHECK_HAS(huge, "too large for pprof");

  // Large enough that it is compressed in many pieces.
  const Snapshot many = ManyEvents(100'000);
  CHECK_HAS(Pprof(many, "-top -nodecount=1"), "of " + std::to_string(many.Total("c")) + " total");

  std::vector<CallNode> chain;
  for (std::size_t i = 0; i < 300; ++i) {
    chain.push_back({i - 1, "c", i % 2 == 0 ? "a" : "b", "", 1, 1});
  }
  SnapshotBuilder deep;
  deep.Add(chain);
  CHECK_HAS(Pprof(deep.Build(), "-top"), "of 300ns total");
}

}  // namespace perftrack::test
