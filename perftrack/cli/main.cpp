#include <fmt/format.h>

#include "perftrack/cli/help.hpp"
#include "perftrack/cli/parser.hpp"
#include "perftrack/cli/streams.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack::cli {
namespace {

int Show(std::string_view text) {
  Destination().Print(text);
  return 0;
}

const Command& Find(const std::string& name) {
  for (const Command& command : Commands()) {
    if (command.name == name) return command;
  }
  throw Error(fmt::format("unknown {} {}\nTry 'perftrack --help'.",
                          name.starts_with('-') ? "option" : "command", text::Excerpt(name)));
}

int Main(const Words& words) {
  if (words.empty()) {
    Destination{.stream = STDERR_FILENO}.Print(ProgramHelp());
    return kExitError;
  }
  const std::string& first = words.front();
  if (first == "--version") return Show(fmt::format("perftrack {}\n", kVersion));
  if (first == "--help" || first == "-h" || first == "help") {
    return Show(words.size() == 1 ? ProgramHelp() : CommandHelp(Find(words[1])));
  }
  const Command& command = Find(first);
  std::optional<Words> operands;
  try {
    operands = Parse(command, {words.begin() + 1, words.end()});
  } catch (const Error& error) {
    throw Error(fmt::format("{}\nTry 'perftrack {} --help'.", error.what(), command.name));
  }
  return operands ? command.run(*operands) : Show(CommandHelp(command));
}

}  // namespace
}  // namespace perftrack::cli

int main(int argc, char** argv) {
  namespace cli = perftrack::cli;
  try {
    return cli::Main({argv + std::min(argc, 1), argv + argc});
  } catch (const std::bad_alloc&) {
    cli::Say("out of memory");
  } catch (const std::exception& error) {
    cli::Say(error.what());
  }
  return cli::kExitError;
}
