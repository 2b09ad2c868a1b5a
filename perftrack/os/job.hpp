// Running a program until it and its descendants have ended.
#ifndef PERFTRACK_OS_JOB_HPP_
#define PERFTRACK_OS_JOB_HPP_

#include <array>
#include <string>
#include <vector>

#include "perftrack/os/signals.hpp"

namespace perftrack::os {

// The signals that are meant for the program, and that RunJob's queue must hold.
inline constexpr std::array kJobSignals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

struct JobEnd {
  int start_error = 0;        // The errno, if the program never ran.
  int wait_status = 0;        // As from waitpid.
  bool left_running = false;  // Some descendants outlasted the wait.
  pid_t pid = 0;
  std::uint64_t end_ns = 0;  // On the monotonic clock.
};

// The program starts with the signal mask and dispositions from before `signals` was made. After it
// ends, its descendants get the time `wait`, which a signal cuts short. Throws Error.
JobEnd RunJob(std::vector<std::string> command, std::vector<std::string> environment,
              const SignalQueue& signals, std::chrono::milliseconds wait);

// The file that exec would choose for `name`, or `name` itself if there is none.
std::filesystem::path FindProgram(const std::string& name);

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_JOB_HPP_
