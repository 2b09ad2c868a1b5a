#ifndef PERFTRACK_RECORD_SETTINGS_HPP_
#define PERFTRACK_RECORD_SETTINGS_HPP_

#include <climits>
#include <cstdint>
#include <optional>
#include <perftrack/split.hpp>
#include <string_view>

namespace perftrack::record {

enum class Destination { kNone, kStdout, kStderr, kDirectory };

// What `perftrack run` passes down.
struct RunSettings {
  int spare_descriptor = 0;
  std::uint64_t spare_inode = 0;
};

// What the environment asked for when the library was loaded.
struct Settings {
  Destination destination = Destination::kNone;
  char directory[PATH_MAX] = {};   // Absolute, so that the program may change its own.
  std::optional<RunSettings> run;  // If the directory is that of `perftrack run`.
  std::uint64_t max_keys = 0;
  std::uint64_t max_memory = 0;  // In bytes.
  std::uint64_t vm_rate = 0;
  std::string_view choice;  // Of categories; empty for all.
  bool observer = true;
  Splits by;
  std::optional<std::uint32_t> rank;  // In an MPI job.
  int rank_pid = 0;                   // A forked child is not that rank.
};

// The first call reads the environment, and switches tracking off if it says so.
const Settings& GetSettings();

void SwitchTracking(bool on);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_SETTINGS_HPP_
