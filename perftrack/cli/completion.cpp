#include <fmt/format.h>
#include <fmt/ranges.h>

#include "perftrack/cli/options.hpp"

namespace perftrack::cli {
namespace {

std::string Spaced(const Words& words) { return fmt::format("{}", fmt::join(words, " ")); }

Words Spellings(const Option& option) {
  Words spellings{"--" + option.name};
  if (option.letter != '\0') spellings.push_back({'-', option.letter});
  return spellings;
}

// For use between single quotes, with a backslash before each of `special`.
std::string Quotable(std::string_view text, std::string_view special = "") {
  std::string quotable;
  for (const char byte : text) {
    if (special.find(byte) != std::string_view::npos) quotable += '\\';
    quotable += byte == '\'' ? R"('\'')" : std::string(1, byte);
  }
  return quotable;
}

std::string BashCase(const Command& command) {
  std::string lines = fmt::format("    {})\n      case $previous in\n", command.name);
  Words all{"--help"};
  for (const Option& option : command.options) {
    const Words spellings = Spellings(option);
    all.insert(all.end(), spellings.begin(), spellings.end());
    if (option.value.empty()) continue;
    lines += fmt::format("        {}) words='{}'{} ;;\n", fmt::join(spellings, "|"),
                         Spaced(option.choices), option.takes_file() ? " kind=-f" : "");
  }
  const Operands& operands = command.operands;
  const std::string otherwise = operands.type == Operands::kProgram ? "kind=-c"
                                : operands.type == Operands::kFiles && operands.most != 0
                                    ? "kind=-f"
                                    : fmt::format("words='{}'", Spaced(operands.choices));
  return lines + fmt::format(
                     "        *) if [[ $current == -* ]]; then words='{}'; else {}; fi ;;\n"
                     "      esac ;;\n",
                     Spaced(all), otherwise);
}

std::string Bash() {
  Words names;
  std::string cases;
  for (const Command& command : Commands()) {
    names.push_back(command.name);
    cases += BashCase(command);
  }
  return fmt::format(R"sh(_perftrack() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}} words= kind=
  # Bash splits --format=csv into three words.
  if [[ $current == = ]]; then current=; fi
  if [[ $previous == = ]]; then previous=${{COMP_WORDS[COMP_CWORD-2]}}; fi
  if ((COMP_CWORD == 1)); then
    words='{} --help --version'
  elif [[ $previous != -- && " ${{COMP_WORDS[*]:0:COMP_CWORD}} " == *' -- '* ]]; then
    kind=-f
  else case ${{COMP_WORDS[1]}} in
{}  esac fi
  if [[ $kind ]]; then compopt -o filenames 2>/dev/null; fi
  mapfile -t COMPREPLY < <(compgen $kind -W "$words" -- "$current")
}}
complete -F _perftrack perftrack
)sh",
                     Spaced(names), cases);
}

std::string ZshCase(const Command& command) {
  std::string lines = fmt::format("    {}) _arguments -S '--help[Show help]'", command.name);
  for (const Option& option : command.options) {
    const std::string action = option.takes_file()      ? "_files"
                               : option.choices.empty() ? " "
                                                        : '(' + Spaced(option.choices) + ')';
    const bool flag = option.value.empty();
    for (const std::string& spelling : Spellings(option)) {
      lines += fmt::format(" \\\n      '*{}{}[{}]{}'", spelling,
                           flag                   ? ""
                           : spelling.size() == 2 ? "+"
                                                  : "=",
                           Quotable(option.help, "[]:"),
                           flag ? "" : fmt::format(":{}:{}", option.name, action));
    }
  }
  const Operands& operands = command.operands;
  if (operands.type == Operands::kProgram) return lines + " '*:::program:_normal' ;;\n";
  if (operands.type == Operands::kChoice) {
    return fmt::format("{} ':choice:({})' ;;\n", lines, Spaced(operands.choices));
  }
  return lines + (operands.most == 0 ? " ;;\n" : " '*:input:_files' ;;\n");
}

std::string Zsh() {
  std::string names;
  std::string cases;
  for (const Command& command : Commands()) {
    names += fmt::format("    '{}:{}'\n", command.name, Quotable(command.summary));
    cases += ZshCase(command);
  }
  return fmt::format(R"sh(#compdef perftrack
_perftrack() {{
  local -a subcommands=(
{}    '--help:Show help' '--version:Show the version')
  if ((CURRENT == 2)); then _describe command subcommands; return; fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _perftrack ]]; then _perftrack "$@"; else compdef _perftrack perftrack; fi
)sh",
                     names, cases);
}

std::string Fish() {
  std::string script =
      "complete -c perftrack -s h -l help -d 'Show help'\n"
      "complete -c perftrack -n __fish_use_subcommand -l version -d 'Show the version'\n";
  for (const Command& command : Commands()) {
    script += fmt::format("complete -c perftrack -n __fish_use_subcommand -f -a {} -d '{}'\n",
                          command.name, Quotable(command.summary));
    const std::string start =
        fmt::format("complete -c perftrack -n '__fish_seen_subcommand_from {}'", command.name);
    const auto offer = [](const Words& choices) {
      return choices.empty() ? "" : fmt::format(" -a '{}'", Spaced(choices));
    };
    for (const Option& option : command.options) {
      script += fmt::format("{} -l {}{}{}{} -d '{}'\n", start, option.name,
                            option.letter != '\0' ? fmt::format(" -s {}", option.letter) : "",
                            option.value.empty()  ? ""
                            : option.takes_file() ? " -r"
                                                  : " -x",
                            offer(option.choices), Quotable(option.help));
    }
    if (command.operands.type == Operands::kProgram) {
      script += start + " -a '(__fish_complete_command)'\n";
    } else if (command.operands.type == Operands::kChoice || command.operands.most == 0) {
      script += fmt::format("{} -f{}\n", start, offer(command.operands.choices));
    }
  }
  return script;
}

}  // namespace

Command CompletionCommand() {
  const auto destination = std::make_shared<Destination>();
  return {.name = "completion",
          .summary = "Write a completion script for a shell",
          .description = "Writes a script that makes the shell complete commands and options.",
          .operands = {"bash|zsh|fish", 1, 1, Operands::kChoice, {"bash", "zsh", "fish"}},
          .options = {OutputOption("Write the script to FILE", *destination)},
          .examples = {"source <(perftrack completion bash)",
                       "perftrack completion zsh -o ~/.zfunc/_perftrack",
                       "perftrack completion fish | source"},
          .run = [destination](const Words& shell) {
            destination->Print(shell[0] == "bash" ? Bash() : shell[0] == "zsh" ? Zsh() : Fish());
            return 0;
          }};
}

}  // namespace perftrack::cli
