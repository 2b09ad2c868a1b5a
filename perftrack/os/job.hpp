// Running a program until it and its descendants have ended.
#ifndef PERFTRACK_OS_JOB_HPP_
#define PERFTRACK_OS_JOB_HPP_

#include <array>
#include <functional>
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
};

struct JobOptions {
  // For the descendants, after the program has ended. A signal cuts it short.
  std::chrono::milliseconds wait;
  int descriptor;                 // One more for the program to inherit, or -1.
  std::function<void()> started;  // Called once, after the fork.
  // Called during the job, at first at once. It returns when it is next due.
  std::function<SignalQueue::Deadline()> meanwhile;
};

// The program starts with the signal mask and dispositions from before `signals` was made.
// Throws Error.
JobEnd RunJob(std::vector<std::string> command, std::vector<std::string> environment,
              const SignalQueue& signals, const JobOptions& options);

// The file that exec would choose for `name`, or `name` itself if there is none.
std::filesystem::path FindProgram(const std::string& name);

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_JOB_HPP_
