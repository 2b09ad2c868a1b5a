#ifndef TESTS_CLI_WORKSPACE_HPP_
#define TESTS_CLI_WORKSPACE_HPP_

#include <fmt/format.h>

#include <boost/test/unit_test.hpp>
#include <perftrack/tools.hpp>

#include "tests/support/shell.hpp"

// Shows the text if it lacks the part.
#define CHECK_HAS(text, part)                                                                    \
  do {                                                                                           \
    const std::string& whole = (text);                                                           \
    BOOST_TEST(::perftrack::test::Contains(whole, part), "no <" << (part) << "> in: " << whole); \
  } while (false)

namespace perftrack::test {

// A folder with two snapshots, old.json and new.json, and an empty TMPDIR.
class Workspace {
 public:
  Workspace() {
    Save(Snapshot{{"GC", "minor", 100}, {"GC", "major", 100}, {"Exceptions", "Oops", 1000}},
         dir / "old.json");
    Save(Snapshot{{"GC", "minor", 110}, {"GC", "major", 100}, {"Exceptions", "Oops", 500}},
         dir / "new.json");
    std::filesystem::create_directory(dir / "tmp");
  }

  // Commands may say `await CONDITION`, which ends the script if that never comes true.
  Outcome Sh(const std::string& command) const {
    return dir.Shell(
        "export TMPDIR=$PWD/tmp; ulimit -c 0\n"
        "await() { for _ in {1..1200}; do eval \"$1\" && return; sleep 0.05; done\n"
        "          echo \"never: $1\" >&2; exit 99; }\n" +
        command);
  }

  Outcome Expect(int status, const std::string& command) const {
    Outcome outcome = Sh(command);
    BOOST_TEST(outcome.status == status,
               command << "\nended with " << outcome.status << ": " << outcome.out << outcome.err);
    return outcome;
  }

  std::string Out(const std::string& command) const { return Expect(0, command).out; }

  // The message of a command that must fail without any output.
  std::string Refusal(const std::string& command) const {
    const Outcome outcome = Expect(2, command);
    BOOST_TEST(outcome.out == "");
    return outcome.err;
  }

  // Runs `script` while `command` runs in a terminal of 60 by 20, followed by a line with its
  // status. The script may say `keys KEY...`, `screen`, `see REGEX` and `term TMUX-COMMAND`.
  std::string InTerminal(const std::string& command, const std::string& script) const {
    WriteFile(dir / "session", command + "\necho \"status $?\"; exec cat\n");
    return Out(R"sh(
      term() { tmux -S socket$$ -f /dev/null -u "$@"; }
      keys() { term send-keys "$@"; }
      screen() { term capture-pane -p "$@"; }
      see() { wanted=$1; await 'screen | grep -Eq -- "$wanted"'; }
      trap '(($?)) && screen >&2; term kill-server' EXIT
      unset NO_COLOR
      term new-session -d -x 60 -y 20 bash session
      )sh" + script);
  }

  TempDir dir;
};

}  // namespace perftrack::test

#endif  // TESTS_CLI_WORKSPACE_HPP_
