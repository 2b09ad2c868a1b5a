#include "tests/cli/workspace.hpp"

namespace perftrack::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(help, Workspace)

BOOST_AUTO_TEST_CASE(EveryOptionOfEveryHelpIsInTheManualsAndTheCompletions) {
  BOOST_TEST(Out("build=" + Quote(BUILD_DIR) +
                 "; guide=" + Quote(SOURCE_DIR "/docs/command-line.md") + R"sh(
      groff -man -ww -Tascii -P-cbou "$build/perftrack.1" 2>&1 >manual
      for command in run report merge diff top calibrate completion manual; do
        perftrack $command --help >help
        grep -q "^  .*perftrack $command" help || echo "$command has no example"
        for name in $(sed -nE 's/^  (-., )?--([a-z-]+).*/\2/p' help); do
          for file in manual "$guide" "$build"/completions/*; do
            grep -Eq -- "(--|-l )$name" "$file" || echo "$file lacks $name"
          done
          echo $name >>names
        done
      done
      grep -x fail-above names)sh") == "fail-above\n");
  CHECK_HAS(Out("perftrack --version"), "perftrack 0.");
}

BOOST_AUTO_TEST_CASE(BashCompletes) {
  const auto complete = [&](const std::string& words) {
    return Out(
        fmt::format("source <(perftrack completion bash); COMP_WORDS=(perftrack {})\n"
                    "COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _perftrack; echo ${{COMPREPLY[@]}}",
                    words));
  };
  BOOST_TEST(complete("me") == "merge\n");
  BOOST_TEST(complete("diff --fa") == "--fail-above\n");
  BOOST_TEST(complete("report --format = ma") == "markdown\n");
  BOOST_TEST(complete("report ol") == "old.json\n");
  BOOST_TEST(complete("run -- cli_rec") == "cli_recorder\n");
}

BOOST_AUTO_TEST_CASE(FishCompletes) {
  CHECK_HAS(Out("HOME=$PWD fish -N -c 'perftrack completion fish | source\n"
                "complete -C \"perftrack report --format ma\"'"),
            "markdown");
}

BOOST_AUTO_TEST_CASE(ZshCompletes) {
  InTerminal("perftrack completion zsh -o _perftrack; zsh -f", R"sh(
      keys 'fpath+=($PWD); autoload compinit; compinit -u -D; echo $((6*7))' Enter; see '^42'
      keys 'perftrack rep' Tab '--form' Tab 'ma' Tab; see 'perftrack report --format=markdown')sh");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
