// IsRecording, and the watch that relies on it, however the code was built and loaded.
#include <fmt/format.h>

#include "tests/compatibility/builds.hpp"

namespace perftrack::test {
namespace {

const std::string kRefused = "0 a Watch cannot count \"Cache\": ";
const std::string kCompiledOut =
    kRefused +
    "no loaded code has recording compiled in. Under NDEBUG, define PERFTRACK_ENABLED as 1\n";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(recording, Builds)

BOOST_AUTO_TEST_CASE(ASiteThatWasNotReachedCountsUnlessItIsSwitchedOff) {
  Output("g++ -std=c++11 -c" + Program("watcher.cpp"));
  for (const char* flags : {"-no-pie", "-fuse-ld=gold", "-fuse-ld=mold", "-s -Wl,--gc-sections"}) {
    BOOST_TEST(Output(fmt::format("g++ {} watcher.o{}-ldl && ./a.out", flags, kLinkFlags)) ==
               "1 0\n");
  }
  BOOST_TEST(Output("PERFTRACK=Cache ./a.out") == "1 0\n");
  BOOST_TEST(Output("PERFTRACK=0 ./a.out") ==
             kRefused + "tracking is off, by SetTracking or PERFTRACK=0\n");
  BOOST_TEST(Contains(Output("PERFTRACK=GC ./a.out"), "PERFTRACK leaves that category out"));
}

BOOST_AUTO_TEST_CASE(OnlyTheUsersLoadedSitesCount) {
  Output("g++ -std=c++11 -DNDEBUG" + Program("watcher.cpp") + "-Wl,--no-as-needed" +
         Library("cxx") + kLinkFlags + "-ldl");
  BOOST_TEST(Output("./a.out") == kCompiledOut);
#ifdef HAVE_TOOLS
  BOOST_TEST(Output("perftrack run --exceptions ./a.out") == kCompiledOut);
#endif
  const auto with_plugin = [&](const std::string& statement) {
    WriteFile(path() / "plugin.c",
              "#include <perftrack/perftrack.h>\n"
              "const char* const names[] = {\"k\"};\n"
              "void Run(int i) { " +
                  statement + "; }\n");
    return Output("gcc -O2 -shared -fPIC -o plugin.so plugin.c" + kIncludeFlags + kLinkFlags +
                  "&& ./a.out ./plugin.so");
  };
  const std::string while_loaded = kCompiledOut + "1 0\n" + kCompiledOut;
  for (const char* site :
       {R"(PERFTRACK_NOTE_EVENT("c", "k"))", R"(PERFTRACK_NOTE_EVENTF("c", "%d", i))",
        R"(PERFTRACK_NOTE_INDEXED("c", i, names))", R"(PERFTRACK_NOTE_VALUE("c", i, "k"))",
        R"(PERFTRACK_TIME_SCOPE("c", "k"))", R"(PERFTRACK_SAMPLE_SCOPE("c", "k"))",
        R"(PERFTRACK_VM_STEP("op", "f", "file", i))"}) {
    BOOST_TEST(with_plugin(site) == while_loaded, site);
  }
  BOOST_TEST(with_plugin("perftrack_set_tracking(perftrack_is_tracking())") ==
             kCompiledOut + kCompiledOut + kCompiledOut);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
