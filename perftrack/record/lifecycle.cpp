// What happens when the library is loaded, and when the process ends.
#include <fmt/format.h>
#include <pthread.h>

#include <perftrack/dump.hpp>

#include "perftrack/os/descriptor_stream.hpp"
#include "perftrack/os/file.hpp"
#include "perftrack/os/guards.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/record/key_index.hpp"
#include "perftrack/record/lock.hpp"
#include "perftrack/record/observer.hpp"
#include "perftrack/record/readings.hpp"
#include "perftrack/record/settings.hpp"
#include "perftrack/record/shard.hpp"
#include "perftrack/record/storage.hpp"

namespace perftrack::record {
namespace {

// The child drops all that the parent's threads may have been changing, locks included, and starts
// from zero. Nothing is held across the fork, so the parent never waits.
void StartAfterFork() {
  const os::KeepErrno keep_errno;
  const os::SignalsBlocked blocked;
  Lock::Forget();
  ForgetReadings();
  ForgetShards();
  key_index::Forget();
  storage::Forget();
  store::Store(storage::Header().started_ns, os::Nanoseconds());
  ++clock_epoch;
  observer::Restart();
}

[[gnu::constructor]] void Start() {
  const os::KeepErrno keep_errno;
  WatchThreads();
  if (!storage::IsOpen()) store::Store(storage::Header().started_ns, os::Nanoseconds());
  if (const std::string_view choice = GetSettings().choice; !choice.empty()) {
    const Lock lock;
    storage::AddFact(store::Type::kChoice, 0, {{}, {}, choice}, 0);
  }
  pthread_atfork(nullptr, nullptr, StartAfterFork);
}

void Deliver(const Settings& settings) {
  const Snapshot snapshot(TakeSnapshot());
  if (settings.destination == Destination::kDirectory) {
    // The snapshot is in place before the live file goes, so a reader always finds one of them.
    const os::Uninterrupted uninterrupted;
    os::ReplaceFile(
        fmt::format("{}/{}.json", settings.directory, storage::FileStem()),
        [&](std::ostream& out) { Save(snapshot, out); }, 0600);
    storage::RemoveLiveFile();
  } else {
    // Writing to the FILE might allocate its buffer, and exit() may have interrupted malloc.
    std::FILE* file = settings.destination == Destination::kStdout ? stdout : stderr;
    std::fflush(stdout);
    std::fflush(file);
    os::DescriptorStream out(fileno(file));
    DumpStats(snapshot, out);
  }
}

// The loader runs this after the destructors of everything that links the library.
[[gnu::destructor]] void Finish() {
  const Settings& settings = GetSettings();
  if (settings.destination == Destination::kNone) return;
  if (!storage::IsOpen()) {
    if (storage::Header().dropped.count != 0)
      storage::ComplainOnce("nothing was recorded: the system refused memory");
    return;
  }
  try {
    Deliver(settings);
  } catch (const std::exception& error) {
    storage::ComplainOnce(error.what());
  }
}

}  // namespace
}  // namespace perftrack::record
