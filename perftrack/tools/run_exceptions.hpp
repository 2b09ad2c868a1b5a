// The part of Run that counts throws. `directory` is the program's PERFTRACK_OUT.
#ifndef PERFTRACK_TOOLS_RUN_EXCEPTIONS_HPP_
#define PERFTRACK_TOOLS_RUN_EXCEPTIONS_HPP_

#include <filesystem>
#include <perftrack/snapshot.hpp>

#include "perftrack/tools/environment.hpp"

namespace perftrack::tools {

// Has the program load the library that counts. Throws Error if that is missing.
void PreloadCounter(const std::filesystem::path& directory, Environment& environment);

// After the run: a sentence for `program`, and for each descendant, whose throws cannot be seen.
std::vector<std::string> FindUnseenThrows(const std::filesystem::path& directory,
                                          const std::filesystem::path& program);

// The exceptions that a program notes itself may be the very throws that the library counted. If
// there are both, this moves the program's to a category without a cost, and adds a notice.
Snapshot SetNotedExceptionsApart(const Snapshot& snapshot);

// Turns the times that the library measured into the costs of its events, and drops their records.
// A cost that the program set stays.
Snapshot PriceThrows(const Snapshot& snapshot);

}  // namespace perftrack::tools

#endif  // PERFTRACK_TOOLS_RUN_EXCEPTIONS_HPP_
