#include "perftrack/cli/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace perftrack::cli {

std::string Option::Synopsis() const {
  return fmt::format("{}--{}{}{}", letter != '\0' ? fmt::format("-{}, ", letter) : "", name,
                     value.empty() ? "" : " ", value);
}

std::string Option::Explanation() const {
  if (choices.size() < 2) return help;
  return fmt::format("{}: {}", help, fmt::join(choices, ", "));
}

std::string Command::Usage() const {
  return operands.usage.empty() ? "[OPTION]..." : "[OPTION]... " + operands.usage;
}

const std::vector<Command>& Commands() {
  static const std::vector<Command> commands{
      RunCommand(), ReportCommand(),    MergeCommand(),      DiffCommand(),
      TopCommand(), CalibrateCommand(), CompletionCommand(), ManualCommand()};
  return commands;
}

}  // namespace perftrack::cli
