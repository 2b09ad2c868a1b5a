// A command is described once. The parser, --help, the manual and the completions all read that.
#ifndef PERFTRACK_CLI_COMMAND_HPP_
#define PERFTRACK_CLI_COMMAND_HPP_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace perftrack::cli {

using Words = std::vector<std::string>;

constexpr int kExitError = 2;

constexpr std::string_view kVersion = PERFTRACK_CLI_VERSION;
constexpr std::string_view kAbout = "count events, estimate their cost, and compare runs";
constexpr std::string_view kExitStatus =
    "0 on success, 1 if --fail-above trips, and 2 if it cannot judge or on an error. run passes on "
    "the status of its program: 128 + N after signal N, 127 if it was not found, and 126 if it "
    "could not start.";

struct Option {
  std::string name;   // Without its dashes.
  std::string value;  // What --help calls the value; empty for a flag.
  std::string help;
  std::function<void(const std::string&)> set;  // Called for each use. May throw Error.
  Words choices{};                              // The only values, unless one may be a FILE.
  char letter = '\0';

  bool takes_file() const { return value.ends_with("FILE"); }

  // Such as "-o, --output FILE".
  std::string Synopsis() const;
  // The help, and the choices.
  std::string Explanation() const;
};

struct Operands {
  enum Type { kFiles, kChoice, kProgram };  // Options end where a program's name begins.

  std::string usage{};
  std::size_t least = 0;
  std::size_t most = 0;
  Type type = kFiles;
  Words choices{};
};

struct Command {
  std::string name;
  std::string summary;
  std::string description;
  Operands operands;
  std::vector<Option> options;
  Words examples;
  std::function<int(const Words& operands)> run;  // Returns the exit status, or throws.

  // What follows "perftrack NAME".
  std::string Usage() const;
};

// All of them, in the order of --help.
const std::vector<Command>& Commands();

// One file each.
Command RunCommand();
Command ReportCommand();
Command MergeCommand();
Command DiffCommand();
Command TopCommand();
Command CalibrateCommand();
Command CompletionCommand();
Command ManualCommand();

}  // namespace perftrack::cli

#endif  // PERFTRACK_CLI_COMMAND_HPP_
