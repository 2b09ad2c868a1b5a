#include "tests/cli/workspace.hpp"

namespace perftrack::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(bad_input, Workspace)

BOOST_AUTO_TEST_CASE(ABadFileIsNamedAndLeavesTheOutputAlone) {
  Out(R"sh(head -c 90 old.json >truncated.json
           sed 's/100/1x0/' old.json >corrupt.json
           echo '{"name": "left-pad"}' >foreign.json
           sed -E 's/("version": ?)[0-9]+/\199/' old.json >newer.json
           : >empty.json; echo precious >out)sh");
  for (const auto& [file, cause] : {std::pair{"truncated.json", "line"},
                                    {"corrupt.json", "1x0"},
                                    {"foreign.json", "not a perftrack snapshot"},
                                    {"newer.json", "version 99"},
                                    {"empty.json", "is empty"},
                                    {"missing.json", "No such file"}}) {
    for (const char* command : {"report", "merge", "diff"}) {
      const std::string message =
          Refusal(fmt::format("perftrack {} -o out old.json {}", command, file));
      CHECK_HAS(message, fmt::format("perftrack: {}: ", file));
      CHECK_HAS(message, cause);
    }
  }
  BOOST_TEST(ReadFile(dir / "out") == "precious\n");
}

BOOST_AUTO_TEST_CASE(MisuseIsExplained) {
  for (const auto& [arguments, message] :
       {std::pair{"", "Usage:"},
        {"$'re\\eport'", R"(unknown command "re\x1bport")"},
        {"report --nosuch old.json", R"(unknown option "--nosuch")"},
        {"report --format", "--format"},
        {"report --format xml", "is not one of: table"},
        {"report --top -1", "--top"},
        {"report --top 99999999999999999999", "--top"},
        {"report --by key", "is not one of: module"},
        {"report --match '('", R"(bad regular expression "(")"},
        {"report --costs old.json", "--costs: old.json"},
        {"report --format profile --divisor nan", "--divisor"},
        {"report --call-tree", "needs --format folded"},
        {"report --weighted old.json", "only the lines format"},
        {"report -o '' old.json", "the file name is empty"},
        {"merge --output= old.json new.json", "the file name is empty"},
        {"run --top 1 --output= true", "the file name is empty"},
        {"merge -o tmp old.json", "Is a directory"},
        {"diff old.json", "expected OLD NEW"},
        {"diff a b c", R"(unexpected operand "c")"},
        {"diff --on sum old.json new.json", "need --fail-above"},
        {"diff --fail-above 1 --on mean old.json new.json", "p99"},
        {"diff --fail-above 1 --min-change 1.5 old.json new.json", "not a whole number"},
        {"diff - -", "only one of"},
        {"diff --fail-above ten old.json new.json", "not a percentage"},
        {"completion csh", "is not one of: bash"},
        {"run", "PROGRAM"},
        {"top -", "cannot watch stdin"}}) {
    CHECK_HAS(Refusal(fmt::format("perftrack {}", arguments)), message);
  }
}

BOOST_AUTO_TEST_CASE(AClosedPipeIsQuietAndKeepsTheStatus) {
  Out("seq 100000 | perftrack merge --from lines -o big.json");
  for (const std::string start : {"set -o pipefail; ", "set -o pipefail; trap '' PIPE; "}) {
    BOOST_TEST(Expect(0, start + "perftrack report --top 0 big.json | head -1").err == "");
    Expect(0, start + "perftrack report --top 0 -o /dev/stdout big.json | head -1");
    Expect(1, start + "perftrack diff --top 0 --fail-above 0 old.json big.json | head -1");
  }
}

BOOST_AUTO_TEST_CASE(AFailedWriteIsAnError) {
  for (const std::string command : {"report old.json", "merge old.json", "diff old.json new.json",
                                    "calibrate", "completion bash", "--help", "--version"}) {
    CHECK_HAS(Refusal("perftrack " + command + " >/dev/full"), "No space left");
  }
  Refusal("perftrack report old.json >&-");
  CHECK_HAS(
      Refusal("echo precious >out; ulimit -f 1; perftrack report --format html -o out old.json"),
      "out: cannot write");
  BOOST_TEST(Out("cat out; ls -A | grep -c perftrack; true") == "precious\n0\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
