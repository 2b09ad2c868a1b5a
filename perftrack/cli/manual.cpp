#include <fmt/format.h>

#include "perftrack/cli/options.hpp"

namespace perftrack::cli {
namespace {

// As one line of text in roff, with the characters that a shell needs kept as they are.
std::string Roff(std::string_view text) {
  std::string line = "\\&";
  for (const char byte : text) {
    line += byte == '-'    ? "\\-"
            : byte == '\'' ? "\\(aq"
            : byte == '^'  ? "\\(ha"
            : byte == '~'  ? "\\(ti"
            : byte == '\\' ? "\\e"
                           : std::string(1, byte);
  }
  return line;
}

std::string Item(std::string_view term, std::string_view text) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", Roff(term), Roff(text));
}

std::string Synopsis(const Command& command) {
  return fmt::format("\\fBperftrack {}\\fR {}\n", command.name, Roff(command.Usage()));
}

std::string Section(const Command& command) {
  std::string section = fmt::format(".SS {}\n{}.PP\n{}\n", command.name, Synopsis(command),
                                    Roff(command.description));
  for (const Option& option : command.options)
    section += Item(option.Synopsis(), option.Explanation());
  section += ".PP\n.EX\n";
  for (const std::string& example : command.examples) section += Roff(example) + '\n';
  return section + ".EE\n";
}

std::string Manual() {
  std::string manual = fmt::format(
      ".TH PERFTRACK 1 \"\" \"perftrack {}\" \"User Commands\"\n.nh\n.ad l\n"
      ".SH NAME\nperftrack \\- {}\n.SH SYNOPSIS\n.nf\n",
      kVersion, kAbout);
  for (const Command& command : Commands()) manual += Synopsis(command);
  manual += fmt::format("\\fBperftrack\\fR {}\n.fi\n.SH COMMANDS\n", Roff("--help | --version"));
  for (const Command& command : Commands()) manual += Section(command);
  return manual + ".SH ENVIRONMENT\n" +
         Item("PERFTRACK_OUT",
              "A directory where each recording process keeps its file. run sets it.") +
         Item("PERFTRACK",
              "0 turns recording off. GC,Binding records only those categories, and -Opcodes all "
              "but that.") +
         Item("PERFTRACK_BY", "The splits to record, such as thread,stack. run --by sets it.") +
         Item("PERFTRACK_MAX_KEYS", "The most keys that a process names; 4000000 by default.") +
         Item("PERFTRACK_MAX_MEMORY",
              "The most MiB that recording takes in a process; 1024 by default.") +
         Item("PERFTRACK_OBSERVER",
              "0 starts no thread to time sampled scopes, which are then only counted.") +
         Item("PERFTRACK_VM_RATE", "One VM step in this many is sampled; 1000 by default.") +
         Item("NO_COLOR", "If it is not empty, reports have no colour.") +
         Item("TMPDIR", "Where run keeps the records until it has reported them.") +
         fmt::format(".SH EXIT STATUS\n{}\n", Roff(kExitStatus));
}

}  // namespace

Command ManualCommand() {
  const auto destination = std::make_shared<Destination>();
  return {.name = "manual",
          .summary = "Write the manual page",
          .description = "Writes perftrack(1) in roff.",
          .operands = {},
          .options = {OutputOption("Write the page to FILE", *destination)},
          .examples = {"perftrack manual | man -l -"},
          .run = [destination](const Words&) {
            destination->Print(Manual());
            return 0;
          }};
}

}  // namespace perftrack::cli
