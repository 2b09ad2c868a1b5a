// What the headers do in users' builds.
#include <fmt/format.h>

#include <boost/test/unit_test.hpp>

#include "tests/support/compiler.hpp"

namespace perftrack::test {
namespace {

const std::string kUnits = Quote(SOURCE_DIR "/tests/compile/units/");
const std::string kStrict =
    kIncludeFlags + "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror ";

// Each command lacks only its mode and output.
std::vector<std::string> Compilers(const std::string& cpp_year = "11",
                                   const std::string& c_year = "99") {
  const std::string cpp =
      " -std=c++" + cpp_year + " -Wold-style-cast" + kStrict + kUnits + "everything.cpp ";
  const std::string c = " -std=c" + c_year + kStrict + kUnits + "everything.c ";
  return {"g++" + cpp, "clang++" + cpp, "gcc" + c, "clang" + c};
}

struct Workspace : TempDir {
  std::string Output(const std::string& command) const {
    const Outcome outcome = Shell(command);
    BOOST_TEST(outcome.status == 0, command << "\n" << outcome.err);
    return outcome.out;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(compile, Workspace)

BOOST_AUTO_TEST_CASE(AReleaseObjectHoldsNothingOfPerftrack) {
  for (const std::string& compiler : Compilers()) {
    for (const char* level : {"-O0", "-O2"}) {
      const std::string object = Output(compiler + level + " -DNDEBUG -c -o a.o && cat a.o");
      BOOST_TEST(!Contains(object, "perftrack"), compiler << level);
      BOOST_TEST(!Contains(object, "secret"), compiler << level);
      // With no library to link, and nothing printed.
      BOOST_TEST(Output("g++ a.o && ./a.out") == "");
    }
    const auto code = [&](const char* flags) {
      return Output(compiler + flags + " -O2 -DNDEBUG -c -o a.o && objdump -d a.o");
    };
    BOOST_TEST(code("") == code("-DBARE"));
  }
}

BOOST_AUTO_TEST_CASE(RecordingWorksWithEveryCompilerAndMode) {
  for (const std::string& compiler : Compilers()) {
    const bool cpp = Contains(compiler, "++ ");
    for (const std::string mode :
         {"-O0", "-O2 -DNDEBUG -DPERFTRACK_ENABLED=1", "-Os -fPIC -masm=intel", "-O2 -masm=intel",
          "-O1 -fno-exceptions"}) {
      const std::string flags = mode + (cpp && Contains(mode, "exceptions") ? " -fno-rtti" : "");
      if (Contains(mode, "intel") && !Contains(Output("uname -m"), "x86_64")) continue;
      const std::string report =
          Output(fmt::format("{}{}{}&& PERFTRACK_OUT=stdout ./a.out", compiler, flags, kLinkFlags));
      BOOST_TEST_CONTEXT(compiler << flags << "\n" << report) {
        BOOST_TEST(Contains(report, "\nindexed name 1\n"));
        BOOST_TEST(Contains(report, cpp ? "\ntype int truec1.5 1\n" : "\nkey b1 1\n"));
        BOOST_TEST(Contains(report, cpp ? "\nShape 1\n" : "secret timer"));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(LaterStandardsCompileToo) {
  for (const auto& [cpp, c] :
       {std::pair("14", "11"), std::pair("17", "17"), std::pair("2b", "2x")}) {
    for (const std::string& compiler : Compilers(cpp, c)) Output(compiler + "-fsyntax-only");
  }
}

BOOST_AUTO_TEST_CASE(OtherStandardLibrariesRecordToo) {
  const auto compilers = Compilers();
  for (const std::string& compiler :
       {compilers[0] + "-D_GLIBCXX_DEBUG", compilers[0] + "-D_GLIBCXX_USE_CXX11_ABI=0",
        compilers[1] + "-stdlib=libc++"}) {
    BOOST_TEST(Contains(Output(compiler + kLinkFlags + "&& PERFTRACK_OUT=stdout ./a.out"),
                        "\nstd::bad_cast 1\n"),
               compiler);
  }
}

BOOST_AUTO_TEST_CASE(OtherPlatformsCompileAndLinkWithNoLibrary) {
  Output("x86_64-w64-mingw32-g++-posix -std=c++11" + kStrict + kUnits + "everything.cpp");
  Output("x86_64-w64-mingw32-gcc-posix -std=c99" + kStrict + kUnits + "everything.c");
  Output("i686-w64-mingw32-g++-posix -std=c++17" + kStrict + kUnits + "everything.cpp");
  BOOST_TEST(Contains(Shell("x86_64-w64-mingw32-gcc-posix -DPERFTRACK_ENABLED=1" + kStrict +
                            kUnits + "everything.c")
                          .err,
                      "only on 64-bit Linux"));
}

BOOST_AUTO_TEST_CASE(SwitchedOffTheHeadersUseNoExtension) {
  const std::string preprocess =
      "g++ -std=c++11 -E -P -U__GNUC__ -U__SIZEOF_INT128__ -nostdinc -I." + kIncludeFlags;
  Output(
      "touch stddef.h stdint.h stdio.h cstddef cstdio cerrno cstring exception type_traits "
      "typeinfo");
  BOOST_TEST(!Contains(Output(preprocess + kUnits + "everything.cpp"), "__"));
}

BOOST_AUTO_TEST_CASE(EverySymbolThatASiteUsesHasTheAbiVersion) {
  const std::string symbols =
      Output(Compilers()[2] + "-c -o a.o && nm -u a.o | grep -o 'perftrack.*'");
  BOOST_TEST(Contains(symbols, "perftrack_v1_find"));
  BOOST_TEST(Shell("nm -u a.o | grep perftrack | grep -v perftrack_v1_").out == "");
}

BOOST_AUTO_TEST_CASE(CScopesAreCleanUnderMemorySanitizer) {
  BOOST_TEST(Contains(Output(Compilers()[3] + "-O1 -fsanitize=memory" + kLinkFlags +
                             "&& PERFTRACK_OUT=stdout setarch -R ./a.out"),
                      "secret timer"));
}

BOOST_AUTO_TEST_CASE(APlugInThatBindsDeeplySeesTheSwitch) {
  WriteFile(
      path() / "plugin.c",
      "#include <perftrack/perftrack.h>\nvoid Run(void) { PERFTRACK_NOTE_EVENT(\"c\", \"k\"); }\n");
  Output("gcc -shared -fPIC plugin.c -o plugin.so" + kIncludeFlags + kLinkFlags);
  Output("gcc -O2" + kStrict + kUnits + "deep_binding.c -ldl" + kLinkFlags);
  BOOST_TEST(Output("./a.out") == "2 2");
  BOOST_TEST(Output("PERFTRACK=0 ./a.out") == "0 0");
}

BOOST_AUTO_TEST_CASE(UnitsBuiltEitherWayLinkTogether) {
  const std::string note =
      "#include <perftrack/note.hpp>\nvoid NAME() { perftrack::NoteEvent(\"c\", \"k\"); }\n";
  WriteFile(path() / "on.cpp", note + "void Off();\nint main() { Off(); On(); Off(); }\n");
  WriteFile(path() / "off.cpp", note);
  const std::string compile = "g++ -std=c++20" + kStrict;
  BOOST_TEST(
      Contains(Output(compile + "-c -DNAME=Off -DNDEBUG off.cpp && " + compile +
                      "-DNAME=On off.o on.cpp" + kLinkFlags + "&& PERFTRACK_OUT=stdout ./a.out"),
               "\nk 1\n"));
}

BOOST_AUTO_TEST_CASE(AProgramUnderThreadSanitizerIsCleanWithAnOrdinaryLibrary) {
  BOOST_TEST(Output("clang++ -std=c++20 -O1 -fsanitize=thread" + kStrict + kUnits + "threads.cpp" +
                    kLinkFlags + "&& ./a.out") == "80000");
}

#ifdef HAVE_TOOLS
BOOST_AUTO_TEST_CASE(SoIsOneThatLoadsFilesInParallel) {
  Output("mkdir good bad; yes 'key 1' | head -n 300000 | tee good/a good/b good/c bad/a >bad/b");
  Output("echo key 1.5 | tee -a bad/a bad/b");
  const std::string output =
      Output("clang++ -std=c++20 -O1 -fsanitize=thread" + kStrict + kUnits +
             "loading.cpp -lperftrack-tools" + kLinkFlags + "&& ./a.out good good/a bad");
  BOOST_TEST(output.starts_with("900000300000 bad/a: line 300001: "), output);
}
#endif

BOOST_AUTO_TEST_CASE(MisuseFailsToCompileEvenWhenCompiledOut) {
  const std::pair<const char*, const char*> cases[] = {
      {R"(PERFTRACK_NOTE_EVENT("c", Opaque()))", "cannot use this type in a key"},
      {R"(PERFTRACK_NOTE_EVENT(7, "k"))", "A category is"},
      {R"(PERFTRACK_NOTE_VALUE("c", Opaque(), "k"))", "a number or a std::chrono::duration"},
      {R"(PERFTRACK_TIME_SCOPE("c"))", "A key has from 1"},
      {R"(PERFTRACK_NOTE_INDEXED("c", 0, pointer))", "array of known size"}};
  for (const auto& [statement, message] : cases) {
    WriteFile(path() / "bad.cpp",
              "#include <perftrack/note.hpp>\nstruct Opaque {};\nvoid F(const char** pointer) { " +
                  std::string(statement) + "; }\n");
    for (const char* mode : {"", "-DNDEBUG"}) {
      BOOST_TEST(Contains(Shell("g++ -std=c++20 -fsyntax-only bad.cpp" + kIncludeFlags + mode).err,
                          message),
                 statement);
    }
  }
}

// AArch64 runs the whole of the recording tests. This is for processors with no inline assembly.
BOOST_AUTO_TEST_CASE(SitesCompileForOtherProcessors) {
  BOOST_TEST(
      Contains(Output("powerpc64le-linux-gnu-gcc -O2 -S -o -" + kStrict + kUnits + "everything.c"),
               "perftrack_v1_load_current"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
