// Reading snapshots, live files and other tools' output. Failures throw Error.
#ifndef PERFTRACK_TOOLS_LOAD_HPP_
#define PERFTRACK_TOOLS_LOAD_HPP_

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <perftrack/costs.hpp>
#include <perftrack/snapshot.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace perftrack {

struct LoadOptions {
  // One of ImportFormats(), or empty for perftrack's own files.
  std::string from{};
  // With "lines": each line counts for its last integer, or for 1 if it has none.
  bool weighted = false;
  // Told of input that was skipped, in order, once all is read. Without it, the messages become
  // notices of the snapshot.
  std::function<void(std::string_view message)> warn{};
  // Told of each file that is done, on any thread. Calls never overlap.
  std::function<void(std::size_t done, std::size_t files)> progress{};
};

PERFTRACK_CXX_API std::vector<std::string> ImportFormats();

// An input is a snapshot, a live file, a directory of them, or "-" for stdin.
PERFTRACK_CXX_API Snapshot Load(const std::filesystem::path& input,
                                const LoadOptions& options = {});

// The merge of all the inputs, read in parallel. If several are bad, the Error is the first's.
PERFTRACK_CXX_API Snapshot LoadAll(std::span<const std::filesystem::path> inputs,
                                   const LoadOptions& options = {});

// Gives the frames of stacks their functions and lines, from the binaries that ran. Load does it,
// so this is for a snapshot that the process took itself, or has parsed.
PERFTRACK_CXX_API Snapshot NameFrames(const Snapshot& snapshot);

// The costs file that `perftrack calibrate` writes and `--costs` reads.
PERFTRACK_CXX_API CostModel LoadCosts(const std::filesystem::path& path);
PERFTRACK_CXX_API void SaveCosts(const CostModel& costs, std::ostream& out);

}  // namespace perftrack

#endif  // PERFTRACK_TOOLS_LOAD_HPP_
