#include "perftrack/cli/help.hpp"

#include <fmt/format.h>

namespace perftrack::cli {
namespace {

constexpr std::size_t kWidth = 80;

// `text` in a column that starts at `indent`, with `label` to the left of its first line.
std::string Paragraph(std::string_view text, std::string_view label = "", std::size_t indent = 0) {
  std::string lines;
  while (!text.empty()) {
    const std::size_t room = kWidth - indent;
    const std::string_view line =
        text.size() <= room ? text : text.substr(0, text.rfind(' ', room));
    lines += fmt::format("{:<{}}{}\n", label, indent, line);
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    label = "";
  }
  return lines;
}

std::string Item(const std::string& name, std::string_view text) {
  return Paragraph(text, "  " + name, 24);
}

}  // namespace

std::string ProgramHelp() {
  std::string commands;
  std::string examples;
  for (const Command& command : Commands()) {
    commands += Item(command.name, command.summary);
    examples += fmt::format("  {}\n", command.examples.front());
  }
  return fmt::format(
      "perftrack: {}\n\nUsage: perftrack COMMAND [OPTION]... [OPERAND]...\n\nCommands:\n{}\n"
      "Options:\n{}{}\nExamples:\n{}\n{}",
      kAbout, commands, Item("-h, --help", "Show this help, or after a command its own"),
      Item("--version", "Show the version"), examples,
      Paragraph(fmt::format("The exit status is {}", kExitStatus)));
}

std::string CommandHelp(const Command& command) {
  std::string help = fmt::format("Usage: perftrack {} {}\n\n{}\nOptions:\n", command.name,
                                 command.Usage(), Paragraph(command.description));
  for (const Option& option : command.options)
    help += Item(option.Synopsis(), option.Explanation());
  help += Item("-h, --help", "Show this help") + "\nExamples:\n";
  for (const std::string& example : command.examples) help += fmt::format("  {}\n", example);
  return help;
}

}  // namespace perftrack::cli
