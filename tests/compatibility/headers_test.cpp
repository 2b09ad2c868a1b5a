// Programs that are built differently from the library either work or fail to build.
#include <fmt/format.h>

#include <csignal>

#include "tests/compatibility/builds.hpp"

namespace perftrack::test {
namespace {

const std::string kWarnings = " -Wall -Wextra -Wpedantic -Werror ";

void CheckBasics(const Builds& builds, const std::string& compiler) {
  BOOST_TEST_CONTEXT(compiler) {
    const std::string report = builds.Output(compiler + kWarnings + Builds::Program("basics.cpp") +
                                             kLinkFlags + "&& ./a.out");
    BOOST_TEST(report.starts_with("3 of 4\n"), report);
    BOOST_TEST(Contains(report, "\nminor 3\n"), report);
    BOOST_TEST(Contains(report, "Total GC = 4 (time = ~2 secs)"), report);
    BOOST_TEST(!Contains(report, "forgotten"), report);
    BOOST_TEST(!Contains(builds.Output("ldd a.out"), "libperftrack-cxx"));

    const Outcome failure = builds.Shell("ulimit -c 0; ./a.out fail");
    BOOST_TEST(failure.status == (Contains(compiler, "-fno-exceptions") ? 128 + SIGABRT : 1));
    BOOST_TEST(Contains(failure.err, ": the cost of GC is -1 seconds"), failure.err);
  }
}

// The compiler must refuse the code with this message, and no other.
void CheckOneError(const Builds& builds, const std::string& compiler, const std::string& code) {
  WriteFile(builds / "bad.cpp", code);
  const std::string errors = builds.Errors(compiler + " -fsyntax-only bad.cpp" + kIncludeFlags);
  BOOST_TEST(Contains(errors, "C++20 and libstdc++"), code << errors);
  BOOST_TEST(errors.find("error: ") == errors.rfind("error: "), code << errors);
}

void CheckSnapshotsAreRefused(const Builds& builds, const std::string& compiler) {
  for (const char* header : {"snapshot", "dump", "histogram", "tools"}) {
    CheckOneError(builds, compiler, fmt::format("#include <perftrack/{}.hpp>\n", header));
  }
  CheckOneError(builds, compiler,
                "#include <perftrack/perftrack.hpp>\nauto now = perftrack::TakeSnapshot();\n");
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(headers, Builds)

BOOST_AUTO_TEST_CASE(TheBasicsWorkWithAnyStandardLibrary) {
  for (const char* compiler :
       {"clang++ -std=c++20 -stdlib=libc++", "g++ -std=c++20 -D_GLIBCXX_DEBUG",
        "g++ -std=c++20 -D_GLIBCXX_USE_CXX11_ABI=0 -fno-exceptions -fno-rtti"}) {
    CheckBasics(*this, compiler);
  }
  CheckSnapshotsAreRefused(*this, "clang++ -std=c++20 -stdlib=libc++");
}

BOOST_AUTO_TEST_CASE(TheBasicsWorkBeforeCxx20) {
  for (const char* compiler : {"g++ -std=c++11", "clang++ -std=c++17"}) {
    CheckBasics(*this, compiler);
    CheckSnapshotsAreRefused(*this, compiler);
  }
}

BOOST_AUTO_TEST_CASE(TheFunctionsAreC99) {
  WriteFile(path() / "unit.c", "#include <perftrack/functions.h>\n");
  Output("gcc -std=c99 -fsyntax-only unit.c" + kWarnings + kIncludeFlags);
}

BOOST_AUTO_TEST_CASE(OtherLayoutsFailToLink) {
  for (const auto& [flag, tag] : {std::pair("-D_GLIBCXX_DEBUG", "v1_debug_containers"),
                                  std::pair("-D_GLIBCXX_USE_CXX11_ABI=0", "v1_old_strings")}) {
    const std::string errors =
        Errors(fmt::format("g++ -std=c++20 {}{}{}", flag, Program("snapshots.cpp"), kLinkFlags));
    BOOST_TEST(Contains(errors, fmt::format("TakeSnapshot[abi:{}]", tag)), errors);
  }
}

BOOST_AUTO_TEST_CASE(WhatATemporaryReturnsOutlivesIt) {
  BOOST_TEST(Output("clang++ -std=c++20 -fsanitize=address" + Program("temporaries.cpp") +
                    kLinkFlags + "&& ./a.out") ==
             "a category with a long name\nevent value 1 1event value5 111111 c7");
}

BOOST_AUTO_TEST_CASE(AViewOfATemporaryDoesNotCompile) {
  std::string code = "#include <perftrack/perftrack.hpp>\nusing namespace perftrack;\n";
  const auto refuse = [&](const char* type, const char* call) {
    code += fmt::format(
        "static_assert([]<class T>(T*) {{ return requires(T named) {{ named.{1}; }} && "
        "!requires(T (*make)()) {{ make().{1}; }}; }}(({0}*)nullptr));\n",
        type, call);
  };
  for (const char* call : {"records()", "records(\"c\")", "begin()", "end()", "call_tree()"}) {
    refuse("Snapshot", call);
  }
  for (const char* call : {"begin()", "end()"}) refuse("Difference", call);
  WriteFile(path() / "views.cpp", code);
  Output("g++ -std=c++20 -fsyntax-only views.cpp" + kIncludeFlags);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
