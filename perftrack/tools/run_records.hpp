#ifndef PERFTRACK_TOOLS_RUN_RECORDS_HPP_
#define PERFTRACK_TOOLS_RUN_RECORDS_HPP_

#include <filesystem>
#include <optional>
#include <perftrack/tools/load.hpp>
#include <vector>

#include "perftrack/os/spare_file.hpp"
#include "perftrack/query/series.hpp"
#include "perftrack/tools/directory_watcher.hpp"
#include "perftrack/tools/environment.hpp"
#include "perftrack/tools/run_end.hpp"

namespace perftrack::tools {

// What the processes of one run record: a private directory that goes with this object, unless it
// is kept, and the sum of the files that have been taken out of it.
class RunRecords : os::Guard {
 public:
  using Clock = std::chrono::steady_clock;

  // Makes the directory in TMPDIR, and names it in the environment. With `every`, it keeps a
  // series. Throws Error.
  RunRecords(Environment& environment, LoadOptions options,
             std::optional<std::chrono::milliseconds> every);
  ~RunRecords();

  const std::filesystem::path& path() const { return path_; }

  // What the program must inherit, or -1.
  int spare_descriptor() const { return spare_.held().Get(); }

  void ProgramStarted();

  // Does what is due while the program runs, and returns when to call it again.
  Clock::time_point Tend();

  // All that has been recorded. Throws Error.
  Snapshot Read();

  // Leaves the directory in place, with all that was absorbed. Throws Error.
  void Keep();

 private:
  // Once there are many files of processes that have ended, adds them up and removes them.
  void AbsorbEnded();
  void ReadNews();
  std::chrono::milliseconds Elapsed() const;
  std::vector<std::filesystem::path> List() const;
  bool FinishIfEnded(const std::filesystem::path& live_file, bool must_be_gone);

  const LoadOptions options_;
  const std::filesystem::path path_;
  os::SpareFile spare_;
  std::optional<EndWatcher> ends_;
  std::optional<SnapshotBuilder> absorbed_;
  std::optional<query::SeriesBuilder> series_;  // It takes the place of `absorbed_`.
  DirectoryWatcher watcher_{path_};
  Clock::time_point start_;
  Clock::time_point next_absorbing_;
  Clock::time_point next_reading_ = Clock::time_point::max();
  bool can_absorb_ = false;
  bool kept_ = false;
};

}  // namespace perftrack::tools

#endif  // PERFTRACK_TOOLS_RUN_RECORDS_HPP_
