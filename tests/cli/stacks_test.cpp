#include "tests/cli/workspace.hpp"
#include "tests/support/compiler.hpp"

namespace perftrack::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(stacks, Workspace)

std::string Compile(const std::string& compiler, const std::string& output = "callers") {
  return fmt::format("{} {} {} -o {} {}\n", compiler,
                     Quote(SOURCE_DIR "/tests/cli/programs/callers.cpp"), kIncludeFlags, output,
                     kLinkFlags);
}

const std::string kRun = "perftrack run --by stack --format folded 2>&1 -- ./callers ";
const std::string kNamed =
    "main at callers.cpp:38;store::Get(int) at callers.cpp:15;store::Miss(int) at "
    "callers.cpp:12;Cache;[miss 1] ";

BOOST_AUTO_TEST_CASE(FramesHaveNamesLinesAndInlinedCalls) {
  for (const char* compiler :
       {"g++ -g -O0 -no-pie", "g++ -g -O2 -Wl,--build-id=none", "clang++ -std=c++17 -g -O2"}) {
    BOOST_TEST(Out(Compile(compiler) + kRun) == kNamed + "3\n", compiler);
  }
  CHECK_HAS(Expect(134, kRun + "crash").out, kNamed + "4\n");
  const std::string deep = Out(kRun + "deep");
  BOOST_TEST(deep.starts_with("(more callers);store::Deep(int) at callers.cpp:20;"), deep);
}

BOOST_AUTO_TEST_CASE(AStrippedOrRebuiltBinaryNeverGetsAWrongName) {
  const std::string offsets = " | sed -E 's/0x[0-9a-f]+/N/g'";
  const std::string unnamed = "callers+N;callers+N;Cache;[miss 1] 3\n";
  const std::string report = "perftrack report --by stack --format folded counts 2>&1";
  for (const std::string link : {" -Wl,--build-id=none", " -Wl,--build-id"}) {
    Out(Compile("g++ -g -O2" + link) +
        "rm -rf counts; PERFTRACK_BY=stack PERFTRACK_OUT=counts ./callers; mv callers ran");
    const std::string rebuilt =
        Out(fmt::format("{}{}{}", Compile("g++ -g -O1" + link), report, offsets));
    CHECK_HAS(rebuilt, "is gone, or is not the build that ran");
    CHECK_HAS(rebuilt, unnamed);
  }
  BOOST_TEST(Out("strip -o callers ran; " + report + offsets) == unnamed);
  BOOST_TEST(Out("strip -g -o callers ran; " + report) ==
             "main;store::Get(int);Cache;[miss 1] 3\n");
  BOOST_TEST(Out("objcopy --only-keep-debug ran callers.debug; strip -o callers ran\n"
                 "objcopy --add-gnu-debuglink=callers.debug callers; " +
                 report) == kNamed + "3\n");
  CHECK_HAS(Out("rm callers; mkfifo callers; " + report + offsets), unnamed);
}

BOOST_AUTO_TEST_CASE(TheSameCodeUnderOtherNamesIsAnotherBuild) {
  const std::string compiler = "g++ -g -O2 -Wl,--build-id=none";
  Out(Compile(compiler) + "PERFTRACK_BY=stack PERFTRACK_OUT=counts ./callers");
  CHECK_HAS(
      Out(Compile(compiler + " -DGet=Put") + "perftrack report --by stack --format folded counts"),
      ";callers+0x");
}

BOOST_AUTO_TEST_CASE(ADotInASymbolIsPartOfItsName) {
  CHECK_HAS(Out(Compile("g++ -O2") +
                "objcopy --redefine-sym _ZN5store3GetEi=Store.get.cold.1 callers\n" + kRun),
            "main;Store.get;Cache");
}

BOOST_AUTO_TEST_CASE(PlugInsThatShareAnAddressStayApart) {
  const std::string plugin = "g++ -g -O2 -shared -fPIC -fno-gnu-unique -DPLUGIN=";
  const std::string stacks = Out(Compile("g++ -g -O2") + Compile(plugin + "First", "a.so") +
                                 Compile(plugin + "Later", "b.so") + kRun +
                                 "plugins ./a.so First ./a.so First ./b.so Later");
  const std::string inside =
      " at callers.cpp:32;store::Get(int) at callers.cpp:15;store::Miss(int) at "
      "callers.cpp:12;Cache;[miss 2] ";
  CHECK_HAS(stacks, "main at callers.cpp:50;First" + inside + "2\n");
  CHECK_HAS(stacks, "main at callers.cpp:50;Later" + inside + "1\n");
}

BOOST_AUTO_TEST_CASE(AnUnmodifiedProgramsThrowsHaveTheirPlaceAndCost) {
  Out(Compile("g++ -g -O2 -DNDEBUG") +
      "perftrack run --exceptions --by stack -o all.json ./callers throw");
  const Snapshot all = SplitBy(Load(dir / "all.json"), {Split::kStack});
  BOOST_REQUIRE(all.size() == 1);
  BOOST_TEST(all.begin()->count == 5U);
  BOOST_TEST(all.begin()->Seconds() > 0);
  BOOST_TEST(PartOf(*all.begin(), Split::kStack) ==
             "main\tcallers.cpp:43\nstore::Fail(int)\tcallers.cpp:25");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
