// The only file that includes CLI11, which is slow to compile.
#include "perftrack/cli/parser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <perftrack/error.hpp>

#include "perftrack/text/escape.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack::cli {
namespace {

void CheckChoice(const std::string& word, const Words& choices) {
  if (choices.empty() || std::find(choices.begin(), choices.end(), word) != choices.end()) return;
  throw Error(fmt::format("{} is not one of: {}", text::Excerpt(word), fmt::join(choices, ", ")));
}

CLI::Option* Declare(CLI::App& parser, const Option& option) {
  std::string names = "--" + option.name;
  if (option.letter != '\0') names += fmt::format(",-{}", option.letter);
  CLI::Option* declared = option.value.empty() ? parser.add_flag(names)->disable_flag_override()
                                               : parser.add_option(names)->type_name(option.value);
  return declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void Set(const Option& option, const std::string& value) {
  try {
    if (!option.takes_file()) CheckChoice(value, option.choices);
    option.set(value);
  } catch (const Error& error) {
    throw Error(fmt::format("--{}: {}", option.name, error.what()));
  }
}

// CLI11 would take the word after "--name=" for its value, and so an input for the output.
Words SplitEmptyValues(const Command& command, Words words) {
  for (auto word = words.begin(); word < words.end() && *word != "--"; ++word) {
    if (command.operands.type == Operands::kProgram && !word->starts_with('-')) break;
    const bool empty = word->ends_with('=');
    const std::string name = word->substr(0, word->size() - (empty ? 1 : 0));
    const auto takes_value = [&](const Option& option) {
      return !option.value.empty() &&
             (name == "--" + option.name || *word == std::string{'-', option.letter});
    };
    if (std::none_of(command.options.begin(), command.options.end(), takes_value)) continue;
    *word++ = name;
    if (empty) word = words.emplace(word);
    if (word == words.end()) break;
  }
  return words;
}

// From the words that the parser left. As positional options, "[a,b]" would be split in two.
Words TakeOperands(const Operands& wanted, const Words& left) {
  Words operands;
  bool options_ended = false;
  for (const std::string& word : left) {
    if (options_ended || word.size() < 2 || word.front() != '-') {
      CheckChoice(word, wanted.choices);
      if (operands.size() == wanted.most) throw Error("unexpected operand " + text::Excerpt(word));
      operands.push_back(word);
      options_ended = options_ended || wanted.type == Operands::kProgram;
    } else if (word == "--") {
      options_ended = true;
    } else {
      throw Error("unknown option " + text::Excerpt(word));
    }
  }
  if (operands.size() < wanted.least) throw Error("missing operand: expected " + wanted.usage);
  return operands;
}

}  // namespace

std::optional<Words> Parse(const Command& command, const Words& arguments) {
  CLI::App parser;
  parser.allow_extras();
  if (command.operands.type == Operands::kProgram) parser.prefix_command();
  std::vector<const CLI::Option*> declared;
  declared.reserve(command.options.size());
  for (const Option& option : command.options) declared.push_back(Declare(parser, option));
  try {
    const Words words = SplitEmptyValues(command, arguments);
    parser.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw Error(text::Escape(error.what()));
  }
  Words operands = TakeOperands(command.operands, parser.remaining());
  for (std::size_t i = 0; i < declared.size(); ++i) {
    for (const std::string& value : declared[i]->results()) Set(command.options[i], value);
  }
  return operands;
}

}  // namespace perftrack::cli
