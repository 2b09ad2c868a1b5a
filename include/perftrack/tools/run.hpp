// Running a program, and gathering what it and all its descendants record.
#ifndef PERFTRACK_TOOLS_RUN_HPP_
#define PERFTRACK_TOOLS_RUN_HPP_

#include <chrono>
#include <functional>
#include <optional>
#include <perftrack/snapshot.hpp>
#include <span>
#include <string>
#include <string_view>

namespace perftrack {

struct RunOptions {
  // Also count and time every C++ throw, by type. The program need not use perftrack.
  bool exceptions = false;
  // How long to wait for descendants that outlive the program.
  std::chrono::milliseconds wait = std::chrono::seconds(2);
  // Told why the program did not start, what killed it, and why records may be missing.
  std::function<void(std::string_view message)> warn{};
  // What the program is asked to record, through PERFTRACK_BY. Intervals need `every`.
  Splits by{};
  // Keeps a series with intervals of this length, from 10 ms on. A long run has longer ones.
  std::optional<std::chrono::milliseconds> every{};
};

// Runs `command`, found on PATH, and passes its records to `deliver` however it ends. Returns its
// status as a shell would: 128 + N after signal N, 127 if it was not found and 126 if it could not
// be started. In those two cases `deliver` is not called.
//
// If reading the records or `deliver` throws, they stay on disk, and the Error says where.
//
// Until Run returns, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1 and SIGUSR2 go to the program and
// leave this process running. So a process can be in only one call of Run or Top at a time.
PERFTRACK_CXX_API int Run(std::span<const std::string> command,
                          const std::function<void(const Snapshot&)>& deliver,
                          const RunOptions& options = {});

}  // namespace perftrack

#endif  // PERFTRACK_TOOLS_RUN_HPP_
