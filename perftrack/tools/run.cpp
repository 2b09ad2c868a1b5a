#include <fmt/format.h>
#include <sys/wait.h>

#include <cstring>
#include <perftrack/note.hpp>
#include <perftrack/tools/load.hpp>
#include <perftrack/tools/run.hpp>

#include "perftrack/os/job.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/text/escape.hpp"
#include "perftrack/tools/run_exceptions.hpp"
#include "perftrack/tools/run_records.hpp"

namespace perftrack {
namespace {

class Runner {
 public:
  Runner(std::span<const std::string> command, const RunOptions& options)
      : command_(command.begin(), command.end()), options_(options) {}

  int Run(const std::function<void(const Snapshot&)>& deliver) {
    AskForSplits();
    if (options_.exceptions) tools::PreloadCounter(records_.path(), environment_);
    const os::JobEnd end = os::RunJob(command_, environment_.entries(), signals_,
                                      {.wait = options_.wait,
                                       .descriptor = records_.spare_descriptor(),
                                       .started = [&] { records_.ProgramStarted(); },
                                       .meanwhile = [&] { return records_.Tend(); }});
    const auto failing_writes = os::FailingWrites();
    if (end.start_error != 0) {
      Warn(fmt::format("{}: cannot run: {}", Name(), std::strerror(end.start_error)));
      return end.start_error == ENOENT ? 127 : 126;
    }
    const int status = ShellStatus(end.wait_status);
    try {
      deliver(Gather(end));
    } catch (const std::exception& error) {
      throw Error(fmt::format("{}; {} ended with status {}, and {}", error.what(), Name(), status,
                              KeepRecords()));
    }
    return status;
  }

 private:
  std::string Name() const { return text::Escape(command_.front()); }

  void AskForSplits() {
    std::string names(environment_.Get("PERFTRACK_BY"));
    for (const Split split : options_.by.Without({Split::kModule, Split::kInterval}).List()) {
      environment_.Set("PERFTRACK_BY",
                       names.append(names.empty() ? "" : ",").append(SplitName(split)));
    }
  }

  void Warn(std::string_view message) const {
    if (options_.warn) options_.warn(message);
  }

  std::string KeepRecords() {
    const std::string place = text::Escape(records_.path().native());
    try {
      records_.Keep();
      return "its records are kept in " + place;
    } catch (const Error& error) {
      return fmt::format("only some of its records are kept in {}: {}", place, error.what());
    }
  }

  int ShellStatus(int wait_status) const {
    if (!WIFSIGNALED(wait_status)) return WEXITSTATUS(wait_status);
    // A shell says nothing of these two either.
    const int signal = WTERMSIG(wait_status);
    if (signal != SIGINT && signal != SIGPIPE) {
      Warn(fmt::format("{} was killed by signal {} ({})", Name(), signal, strsignal(signal)));
    }
    return 128 + signal;
  }

  Snapshot Gather(const os::JobEnd& end) {
    Snapshot snapshot = records_.Read();
    Origin gaps;
    if (options_.exceptions) {
      snapshot = tools::PriceThrows(tools::SetNotedExceptionsApart(snapshot));
      gaps.notices = tools::FindUnseenThrows(records_.path(), os::FindProgram(command_.front()));
    }
    if (snapshot.empty() && snapshot.origin().counts_missing) {
      for (const std::string& notice : snapshot.origin().notices) Warn(text::Escape(notice));
    } else if (snapshot.empty() && gaps.notices.empty()) {
      Warn(WhyNothing());
    }
    if (end.left_running) {
      gaps.notices.emplace_back(
          "Some descendants of the program were still running; their later records are missing.");
    }
    gaps.counts_missing = !gaps.notices.empty();
    gaps.could_record = options_.exceptions && !gaps.counts_missing && !IsSwitchedOff();
    gaps.processes = {EndedProcess(snapshot.origin(), end.wait_status)};

    // With no records there will be no report to show them.
    if (snapshot.empty()) {
      for (const std::string& notice : gaps.notices) Warn(text::Escape(notice));
    }
    SnapshotBuilder noted;
    noted.Add(snapshot);
    noted.Add(gaps);
    return noted.Build();
  }

  // How the command ended, as a Process with 0 runs, so that it is not counted twice. If the
  // command recorded nothing itself, its arguments are not kept.
  Process EndedProcess(const Origin& recorded, int wait_status) const {
    Process ended{.host = os::HostName().data(), .command = {command_.front()}, .runs = 0};
    for (const Process& process : recorded.processes) {
      if (process.command == command_) ended.command = command_;
    }
    ended.endings = {WIFSIGNALED(wait_status) ? Ending{.signal = WTERMSIG(wait_status)}
                                              : Ending{.status = WEXITSTATUS(wait_status)}};
    return ended;
  }

  bool IsSwitchedOff() const { return !environment_.Get("PERFTRACK").empty() && !IsTracking(); }

  std::string WhyNothing() const {
    if (IsSwitchedOff()) {
      return fmt::format("nothing was recorded: PERFTRACK={} turns tracking off",
                         text::Escape(environment_.Get("PERFTRACK")));
    }
    if (options_.exceptions) {
      return "no throw was seen. Either there was none, or it was in a library with a static C++ "
             "runtime, or in a descendant that is linked statically or lost LD_PRELOAD";
    }
    return fmt::format(
        "nothing was recorded. {} may be a release build: under NDEBUG the macros leave no code "
        "unless PERFTRACK_ENABLED=1. Or it reached none of them, or lost PERFTRACK_OUT from its "
        "environment. If it does not use perftrack, --exceptions can still count its throws",
        Name());
  }

  const std::vector<std::string> command_;
  const RunOptions& options_;
  const os::SignalQueue signals_{os::kJobSignals};
  tools::Environment environment_;
  tools::RunRecords records_{environment_, {.warn = options_.warn}, options_.every};
};

}  // namespace

int Run(std::span<const std::string> command, const std::function<void(const Snapshot&)>& deliver,
        const RunOptions& options) {
  if (command.empty()) throw Error("there is no program to run");
  if (options.every && *options.every < std::chrono::milliseconds(10))
    throw Error("the intervals of a series must be 10ms or longer");
  if (options.by.Has(Split::kInterval) && !options.every)
    throw Error("a split by interval needs a series; add --every 100ms");
  return Runner(command, options).Run(deliver);
}

}  // namespace perftrack
