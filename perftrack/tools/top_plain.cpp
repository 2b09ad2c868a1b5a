#include "perftrack/tools/top_plain.hpp"

#include <fmt/format.h>

#include <cstring>
#include <perftrack/tools/report.hpp>
#include <sstream>

#include "perftrack/os/signals.hpp"
#include "perftrack/query/interval.hpp"
#include "perftrack/tools/directory_watcher.hpp"
#include "perftrack/tools/load_inputs.hpp"

namespace perftrack::tools {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::array kEndingSignals{SIGHUP, SIGINT, SIGTERM};

// False if the reader has left.
bool Print(std::string_view text) {
  const auto failing_writes = os::FailingWrites();
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return true;
  if (errno == EPIPE) return false;
  throw Error(fmt::format("cannot write to stdout: {}", std::strerror(errno)));
}

}  // namespace

int PrintIntervals(const std::filesystem::path& directory, const TopOptions& options) {
  // A program makes the directory at its first record. One that is there must be readable.
  if (std::error_code error; std::filesystem::exists(directory, error) || error)
    LoadUnnamed({&directory, 1}, {});
  const os::SignalQueue signals(kEndingSignals);
  DirectoryWatcher watcher(directory);
  const Clock::time_point start = Clock::now();
  watcher.Read();  // What came before is in no interval.
  for (query::Interval interval;;) {
    const auto due = start + ((Clock::now() - start) / options.interval + 1) * options.interval;
    const os::SignalQueue::Event event = signals.Wait(-1, due);
    const auto time = std::chrono::floor<std::chrono::milliseconds>(Clock::now() - start);
    interval = {interval.end_ms, std::max<std::int64_t>(time.count(), interval.end_ms + 1)};
    SnapshotBuilder added;
    for (const DirectoryWatcher::News& news : watcher.Read()) added.Add(news.added);
    added.Add(Origin{.notices = watcher.notices()});
    std::ostringstream report;
    report << (interval.start_ms == 0 ? "" : "\n") << "== " << interval.Text() << " s ==\n";
    WriteReport(options.filter.Apply(added.Build()), report);
    if (!Print(report.view())) return 0;
    if (event.type == os::SignalQueue::Event::kSignal) return 128 + event.signal;
  }
}

}  // namespace perftrack::tools
