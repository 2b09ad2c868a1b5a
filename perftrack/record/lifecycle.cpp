// What happens when the library is loaded, and when the process ends.
#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <perftrack/dump.hpp>

#include "perftrack/os/descriptor_stream.hpp"
#include "perftrack/os/file.hpp"
#include "perftrack/os/guards.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/record/key_index.hpp"
#include "perftrack/record/lock.hpp"
#include "perftrack/record/observer.hpp"
#include "perftrack/record/output.hpp"
#include "perftrack/record/readings.hpp"
#include "perftrack/record/settings.hpp"
#include "perftrack/record/storage.hpp"
#include "perftrack/record/threads.hpp"

namespace perftrack::record {
namespace {

void PrepareOutput() {
  if (GetSettings().destination != Destination::kDirectory) return;
  const os::KeepErrno keep_errno;
  const Lock lock;
  output::Prepare();
}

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
  PrepareOutput();
  pthread_atfork(PrepareOutput, nullptr, StartAfterFork);
}

// Other threads may record until the very end, and only the live file keeps that.
bool OthersMayRecord() {
  for (const Shard* shard = FirstShard(); shard != nullptr; shard = shard->Next()) {
    if (shard->is_owned() && shard != &Shard::Current()) return true;
  }
  return false;
}

void ReplaceLiveFile(const Settings& settings) {
  // This also marks the end in the store, in case that has to stay.
  const Snapshot snapshot(TakeSnapshot());
  if (const Lock lock; !output::CanBeReplaced()) return;
  if (settings.run && OthersMayRecord() && storage::IsAllInFile()) return;
  // The snapshot is in place before the live file goes, so a reader always finds one of them.
  const os::Uninterrupted uninterrupted;
  os::ReplaceFile(
      fmt::format("{}/{}.json", settings.directory, output::FileStem()),
      [&](std::ostream& out) { Save(snapshot, out); }, 0600);
  storage::RemoveLiveFile();
}

void PrintStats(std::FILE* file) {
  const Snapshot snapshot(TakeSnapshot());
  // Writing to the FILE might allocate its buffer, and exit() may have interrupted malloc.
  std::fflush(stdout);
  std::fflush(file);
  os::DescriptorStream out(fileno(file));
  DumpStats(snapshot, out);
}

void Deliver(const Settings& settings) {
  try {
    if (settings.destination == Destination::kDirectory) return ReplaceLiveFile(settings);
    PrintStats(settings.destination == Destination::kStdout ? stdout : stderr);
  } catch (const std::exception& error) {
    // Nothing is lost if the live file stays, as after giving up root.
    const bool run_has_ended =
        settings.run && access(settings.directory, F_OK) != 0 && errno == ENOENT;
    if (!storage::IsAllInFile() && !run_has_ended) storage::ComplainOnce({error.what()});
  }
}

// The loader runs this after the destructors of everything that links the library.
[[gnu::destructor]] void Finish() {
  const Settings& settings = GetSettings();
  if (settings.destination == Destination::kNone) return;
  if (storage::IsOpen()) {
    Deliver(settings);
  } else if (storage::Header().dropped.count != 0) {
    storage::ComplainOnce({"nothing was recorded: the system refused memory"});
  }
  if (settings.destination != Destination::kDirectory) return;
  const Lock lock;
  output::Tidy();
}

}  // namespace
}  // namespace perftrack::record
