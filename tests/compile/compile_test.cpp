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
std::vector<std::string> Compilers() {
  const std::string cpp = " -std=c++20 -Wold-style-cast" + kStrict + kUnits + "everything.cpp ";
  const std::string c = " -std=c11" + kStrict + kUnits + "everything.c ";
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
        BOOST_TEST(Contains(report, cpp ? "\ntype int truec1.5 1\n" : "\nkey b 1\n"));
        BOOST_TEST(Contains(report, cpp ? "\nShape 1\n" : "secret timer"));
      }
    }
  }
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
  Output("echo unweighted | tee -a bad/a bad/b");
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

BOOST_AUTO_TEST_CASE(TheClockTicksOnOtherProcessors) {
  for (const auto& [target, emulator] :
       {std::pair("aarch64", "aarch64"), std::pair("powerpc64le", "ppc64le")}) {
    Output(fmt::format("{}-linux-gnu-gcc -O2 -static{}{}ticks.c && qemu-{} a.out", target, kStrict,
                       kUnits, emulator));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
