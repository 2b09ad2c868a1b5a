#ifndef PERFTRACK_CLI_PARSER_HPP_
#define PERFTRACK_CLI_PARSER_HPP_

#include <optional>

#include "perftrack/cli/command.hpp"

namespace perftrack::cli {

// Sets the options and returns the operands, or nothing if help was asked for. Throws Error.
std::optional<Words> Parse(const Command& command, const Words& arguments);

}  // namespace perftrack::cli

#endif  // PERFTRACK_CLI_PARSER_HPP_
