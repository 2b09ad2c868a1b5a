// A process of its own, the keeper, starts the program and adopts its orphans. The caller could
// adopt them itself, but could not then tell them from its other children, such as the process that
// a shell starts for `2> >(tee log)`.
#include "perftrack/os/job.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <cstdlib>
#include <perftrack/error.hpp>
#include <sstream>

namespace perftrack::os {
namespace {

// What the keeper and the program tell the caller.
struct News {
  bool started;
  int value;  // The wait status if it started, else the errno.
};

struct Launch {
  std::vector<char*> arguments;
  std::vector<char*> environment;
  const SignalHandlers& handlers;
  int descriptor;
  sigset_t mask{};
};

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Runs after a fork, with all signals blocked, and so may not allocate.
[[noreturn]] void Keep(const Launch& launch, const Pipe<News>& news) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const auto on_child = std::signal(SIGCHLD, SIG_DFL);
  const pid_t program = fork();
  if (program == 0) {
    std::signal(SIGCHLD, on_child == SIG_IGN ? SIG_IGN : SIG_DFL);
    launch.handlers.Restore();
    sigprocmask(SIG_SETMASK, &launch.mask, nullptr);
    fcntl(launch.descriptor, F_SETFD, 0);
    execvpe(launch.arguments[0], launch.arguments.data(), launch.environment.data());
  }
  if (program <= 0) {
    news.Send({false, errno});
    _exit(EXIT_FAILURE);
  }

  // The keeper leaves the process group, or it would pass on signals that the program has already
  // had. It also closes the standard streams, so that it holds no pipe open for the program.
  setpgid(0, 0);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) == 0) close(stream);
  }
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  for (const int signal : kJobSignals) sigaddset(&awaited, signal);
  for (bool running = true;;) {
    const int signal = sigwaitinfo(&awaited, nullptr);
    if (signal > 0 && signal != SIGCHLD && running) kill(program, signal);
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) != 0;) {
      if (ended < 0) _exit(EXIT_SUCCESS);
      if (ended != program || !std::exchange(running, false)) continue;
      news.Send({true, status});
    }
  }
}

pid_t StartKeeper(Launch launch, const Pipe<News>& news) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &launch.mask);
  const pid_t keeper = fork();
  if (keeper == 0) Keep(launch, news);
  const int error = errno;
  pthread_sigmask(SIG_SETMASK, &launch.mask, nullptr);
  if (keeper < 0) ThrowFileError(launch.arguments[0], "cannot start", error);
  return keeper;
}

}  // namespace

JobEnd RunJob(std::vector<std::string> command, std::vector<std::string> environment,
              const SignalQueue& signals, const JobOptions& options) {
  using Event = SignalQueue::Event;
  Pipe<News> news;
  const pid_t keeper = StartKeeper(
      {Pointers(command), Pointers(environment), signals.handlers(), options.descriptor}, news);
  news.StopSending();
  options.started();

  const auto now = SignalQueue::Deadline::clock::now;
  SignalQueue::Deadline due = now();
  const auto await = [&](SignalQueue::Deadline deadline) {
    for (;; due = options.meanwhile()) {
      const Event event = signals.Wait(news.read_end(), std::min(deadline, due));
      if (event.type != Event::kTimeout || deadline <= due) return event;
    }
  };

  for (Event event; (event = await(SignalQueue::Deadline::max())).type == Event::kSignal;) {
    // The terminal's keys reach the program by themselves, but a hangup may reach only the leader.
    if (!event.from_kernel || event.signal == SIGHUP) kill(keeper, event.signal);
  }
  const std::optional<News> told = news.Receive();

  JobEnd end;
  if (told && told->started) {
    end.wait_status = told->value;
    // The pipe ends with the keeper, and the keeper with the last descendant.
    Event event = await(now() + std::max(options.wait, std::chrono::milliseconds(50)));
    // A signal to the whole group may have ended the program before it got here.
    if (event.type == Event::kSignal) {
      event = signals.Wait(news.read_end(), now() + std::chrono::milliseconds(200));
    }
    end.left_running = event.type != Event::kReadable;
    if (end.left_running) kill(keeper, SIGKILL);
  } else if (told) {
    end.start_error = told->value;
  }
  int keeper_status = 0;
  TEMP_FAILURE_RETRY(waitpid(keeper, &keeper_status, 0));
  if (!told) end = {.wait_status = keeper_status, .left_running = true};
  return end;
}

std::filesystem::path FindProgram(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/bin:/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path file = std::filesystem::path(folder) / name;
    std::error_code ignored;
    if (is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0) return file;
  }
  return name;
}

}  // namespace perftrack::os
