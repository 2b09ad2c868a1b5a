#ifndef PERFTRACK_CLI_HELP_HPP_
#define PERFTRACK_CLI_HELP_HPP_

#include "perftrack/cli/command.hpp"

namespace perftrack::cli {

std::string ProgramHelp();
std::string CommandHelp(const Command& command);

}  // namespace perftrack::cli

#endif  // PERFTRACK_CLI_HELP_HPP_
