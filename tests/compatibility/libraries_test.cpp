// What the libraries bring into a process, and what they export.
#include <fmt/format.h>
#include <perftrack/functions.h>

#include <thread>

#include "tests/compatibility/builds.hpp"

namespace perftrack::test {

BOOST_FIXTURE_TEST_SUITE(libraries, Builds)

BOOST_AUTO_TEST_CASE(ACProgramLeavesItsLibcxxLibraryAlone) {
  Output("clang++ -stdlib=libc++ -shared -fPIC -o librethrower.so" + Program("rethrower.cpp"));
  Output("clang -c" + Program("caller.c"));
  for (const char* linker : {"bfd", "gold", "mold"}) {
    Output(fmt::format("clang -fuse-ld={} caller.o{}./librethrower.so", linker, kLinkFlags));
    BOOST_TEST(Output("./a.out") == "caught the message\n");
    const std::string loaded = Output("ldd a.out");
    BOOST_TEST(!Contains(loaded, "libstdc++"), loaded);
    BOOST_TEST(!Contains(loaded, "libtbb"), loaded);
  }
#ifdef HAVE_TOOLS
  BOOST_TEST(Output("perftrack run --exceptions ./a.out") == "caught the message\n");
#endif
}

BOOST_AUTO_TEST_CASE(EveryLinkerFindsTheCxxLibrary) {
  Output("g++ -std=c++20 -c" + Program("snapshots.cpp"));
  for (const char* linker : {"bfd", "gold", "mold"}) {
    BOOST_TEST(Output(fmt::format("g++ -fuse-ld={} snapshots.o{}&& ./a.out", linker, kLinkFlags)) ==
               "GC\n");
  }
}

BOOST_AUTO_TEST_CASE(LdconfigAcceptsTheLinkerScript) {
  BOOST_TEST(Output("cp -P " + Quote(BUILD_DIR "/lib") +
                    "/libperftrack*.so* . && /sbin/ldconfig -n . 2>&1") == "");
}

BOOST_AUTO_TEST_CASE(TheRecorderExportsOnlyCNames) {
  BOOST_TEST(Output("nm -DCj --defined-only" + Library("recorder") +
                    "| sed -E '/^(perftrack_|PERFTRACK_)/d'") == "");
}

// The recorder would free such memory into its own heap. It imports aligned_alloc and realloc only
// for a host that has a sanitizer.
BOOST_AUTO_TEST_CASE(TheRecorderTakesNoMemoryFromTheCLibrary) {
  BOOST_TEST(Output("nm -Duj" + Library("recorder") +
                    "| sed -nE '/^([mcv]alloc|reallocarray|.*memalign)\\b/p'") == "");
}

// A name with no tag, on itself or on a parameter, would link with a program that has other
// layouts.
BOOST_AUTO_TEST_CASE(EveryCxxNameHasTheAbiTag) {
  std::string libraries = Library("cxx");
#ifdef HAVE_TOOLS
  libraries += Library("tools");
#endif
  const std::string names = "nm -DCj --defined-only" + libraries;
  BOOST_TEST(Contains(Output(names), "perftrack::TakeSnapshot[abi:v1]()"));
  BOOST_TEST(Output(names + R"(| sed -E '/\[abi:v1]|:$|^$|::Error$|ThrowLastError/d')") == "");
}

// A library that is opened late, as by Python, has to fit in what others have left.
BOOST_AUTO_TEST_CASE(TheRecorderTakesLittleStaticTls) {
  const std::string size =
      Output("readelf -lW" + Library("recorder") + R"(| awk '$1 == "TLS" { print $6 }')");
  BOOST_TEST(std::stoul(size, nullptr, 16) <= 96U);
}

BOOST_AUTO_TEST_CASE(EachThreadHasItsWholeLastError) {
  const std::string path = "/" + std::string(200, 'a') + "/" + std::string(200, 'b');
  BOOST_TEST(perftrack_save(path.c_str()) == -1);
  std::string before;
  std::string after;
  std::thread([&] {
    before = perftrack_last_error();
    perftrack_set_vm_rate(0);
    after = perftrack_last_error();
  }).join();
  BOOST_TEST(before == "");
  BOOST_TEST(Contains(after, "rate is 0"));
  BOOST_TEST(Contains(perftrack_last_error(), path + ": cannot create"));
}

BOOST_AUTO_TEST_CASE(TheReportAtExitNeedsNoMalloc) {
  Output("gcc" + Program("exit_in_malloc.c") + kLinkFlags);
  BOOST_TEST(Contains(Output("PERFTRACK_OUT=stdout ./a.out"), "\nkey 19999 1\n"));
  BOOST_TEST(Contains(Output("PERFTRACK_OUT=out ./a.out && cat out/*.json"), "key 19999"));
}

BOOST_AUTO_TEST_CASE(ThreadsShareTheRecordersHeap) {
  BOOST_TEST(Output("g++ -std=c++20 -pthread" + Program("readers.cpp") + kLinkFlags +
                    "&& ./a.out") == "45150 200");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
