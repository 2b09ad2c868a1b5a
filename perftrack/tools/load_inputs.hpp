// From the inputs that a user names to the files to read.
#ifndef PERFTRACK_TOOLS_LOAD_INPUTS_HPP_
#define PERFTRACK_TOOLS_LOAD_INPUTS_HPP_

#include <filesystem>
#include <perftrack/tools/load.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace perftrack::tools {

struct Input {
  std::string path;
  std::string successor{};  // Of a live file in a directory: what replaces it at a clean exit.
  bool may_vanish = false;  // As a spare file does, if its last user finds it empty.
};

struct Listing {
  std::vector<Input> files;
  std::vector<std::string> warnings;
  std::vector<std::string> losses;  // A sentence for each file whose counts are missing.
  std::size_t lost = 0;             // Processes that left only a mark.
};

// Puts in each directory's place its files, by name: all of them if `foreign`, and otherwise one
// for each process. Throws Error.
Listing ListInputs(std::span<const std::filesystem::path> inputs, bool foreign);

// LoadAll without NameFrames.
Snapshot LoadUnnamed(std::span<const std::filesystem::path> inputs, const LoadOptions& options);

}  // namespace perftrack::tools

#endif  // PERFTRACK_TOOLS_LOAD_INPUTS_HPP_
