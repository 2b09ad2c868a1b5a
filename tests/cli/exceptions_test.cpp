#include "tests/cli/workspace.hpp"
#include "tests/support/compiler.hpp"

namespace perftrack::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(exceptions, Workspace)

const std::string kPrograms = Quote(SOURCE_DIR "/tests/cli/programs/");

void Build(const Workspace& workspace, const std::string& flags,
           const std::string& output = "thrower") {
  workspace.Out(fmt::format("{} -pthread {} {} -o {}", Quote(CXX_COMPILER), flags,
                            kPrograms + "thrower.cpp", output));
}

void CheckCounts(const Workspace& workspace, const std::string& program) {
  BOOST_TEST(workspace.Out("perftrack run --exceptions -o all.json " + program) == "caught 6\n");
  const Snapshot all = Load(workspace.dir / "all.json");
  BOOST_TEST(all.Count("Exceptions", "int") == 3U);
  BOOST_TEST(all.Count("Exceptions", "std::out_of_range") == 1U);
  BOOST_TEST(all.Count("Exceptions", "Oops") == 1U);
  BOOST_TEST(all.Count("Exceptions", "Oops (rethrown)") == 2U);
  BOOST_TEST(all.Total("Exceptions") == 7U);
  BOOST_TEST(all.Find("Exceptions", "int", Kind::kEvent).Seconds() > 0);
  BOOST_TEST(all.Notices().empty());
}

BOOST_AUTO_TEST_CASE(EveryThrowCountsByType) {
  Build(*this, "");
  CheckCounts(*this, "./thrower");
}

BOOST_AUTO_TEST_CASE(AProgramWithAsanStillRuns) {
  Build(*this, "-fsanitize=address");
  CheckCounts(*this, "./thrower");
}

BOOST_AUTO_TEST_CASE(ALocalPlugInOfACProgramCounts) {
  Build(*this, "-shared -fPIC", "plugin.so");
  Out(fmt::format("{} {} -o host -ldl", Quote(C_COMPILER), kPrograms + "host.c"));
  CheckCounts(*this, "./host");
}

BOOST_AUTO_TEST_CASE(SoDoesCodeOnLlvmsRuntime) {
  const std::string build = "clang++ -stdlib=libc++ -pthread " + kPrograms + "thrower.cpp ";
  Out(build + "-o thrower && " + build + "-shared -fPIC -o plugin.so");
  Out("cc " + kPrograms + "host.c -o host -ldl");
  for (const char* program : {"./thrower", "./host"}) CheckCounts(*this, program);
}

BOOST_AUTO_TEST_CASE(EachThrowCostsItsOwnTimeUntilItsCatch) {
  for (const std::string compiler : {"g++ ", "clang++ -stdlib=libc++ "}) {
    Out(fmt::format("{}-std=c++17 -pthread -rdynamic {}timed_thrower.cpp -o timed", compiler,
                    kPrograms));
    Out("perftrack run --exceptions -o all.json ./timed");
    const Snapshot all = Load(dir / "all.json");
    const std::pair<const char*, int> milliseconds[] = {
        {"Outer", 5},  {"Inner", 3}, {"Threaded", 11}, {"Again", 0}, {"Again (rethrown)", 50},
        {"Forked", 7}, {"Lost", 0}};
    for (const auto& [key, expected] : milliseconds) {
      const Record found = all.Find("Exceptions", key, Kind::kEvent);
      BOOST_TEST(found.count == (Contains(key, "rethrown") ? 2U : 1U), compiler << key);
      BOOST_TEST((found.cost_fs == Int128{expected} * 1'000'000'000'000),
                 compiler << key << " took " << found.Seconds());
    }
    BOOST_TEST(all.size() == std::size(milliseconds));
    BOOST_REQUIRE(all.origin().prices.size() == 1U);
    BOOST_TEST((all.origin().prices[0].source == CostSource::kInPlace));
  }
}

BOOST_AUTO_TEST_CASE(TheUsersPriceComesFirst) {
  WriteFile(dir / "priced.cpp", R"(
      #include <perftrack/functions.h>
      int main() {
        perftrack_set_cost("Exceptions", 2);
        try { throw 1; } catch (int) {}
      })");
  Out("g++ priced.cpp" + kIncludeFlags + kLinkFlags);
  Out("perftrack run --exceptions -o all.json ./a.out");
  const Snapshot all = Load(dir / "all.json");
  BOOST_TEST(all.size() == 1U);
  BOOST_TEST(all.Find("Exceptions", "int", Kind::kEvent).Seconds() == 2);

  Build(*this, "");
  CHECK_HAS(Expect(0, "perftrack run --exceptions --costs dlr --format csv ./thrower").err,
            ",25365.656,");
}

BOOST_AUTO_TEST_CASE(ThrowsThatCannotBeSeenAreSaidSo) {
  Build(*this, "-s -static-libstdc++");
  for (const std::string program : {"./thrower", "sh -c ./thrower"}) {
    CHECK_HAS(Expect(0, "perftrack run --exceptions " + program).err,
              "thrower cannot be seen: it has a static C++ runtime");
  }
  Build(*this, "-static");
  CHECK_HAS(Expect(0, "PATH=$PATH:. perftrack run --exceptions thrower").err,
            "is linked statically");
  CHECK_HAS(Expect(0, "perftrack run --exceptions true").err, "no throw was seen");
}

BOOST_AUTO_TEST_CASE(AnExistingPreloadStays) {
  CHECK_HAS(Out("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=libm.so.6 "
                "perftrack run --exceptions printenv LD_PRELOAD"),
            "libm.so.6:/");
}

BOOST_AUTO_TEST_CASE(NotedExceptionsDoNotCountTwice) {
  Out("perftrack run --exceptions -o all.json cli_recorder throw");
  const Snapshot all = Load(dir / "all.json");
  BOOST_TEST(all.Total("Exceptions") == 1U);
  BOOST_TEST(all.Count("Exceptions.noted", "std::runtime_error") == 1U);
  BOOST_TEST(all.Notices().size() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
