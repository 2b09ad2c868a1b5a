#ifndef PERFTRACK_TOOLS_RUN_RECORDS_HPP_
#define PERFTRACK_TOOLS_RUN_RECORDS_HPP_

#include <filesystem>
#include <optional>
#include <perftrack/tools/load.hpp>
#include <vector>

#include "perftrack/os/spare_file.hpp"
#include "perftrack/tools/environment.hpp"
#include "perftrack/tools/run_end.hpp"

namespace perftrack::tools {

// What the processes of one run record: a private directory that goes with this object, unless it
// is kept, and the sum of the files that have been taken out of it.
class RunRecords : os::Guard {
 public:
  // Makes the directory in TMPDIR, and names it in the environment. Throws Error.
  RunRecords(Environment& environment, LoadOptions options);
  ~RunRecords();

  const std::filesystem::path& path() const { return path_; }

  // What the program must inherit, or -1.
  int spare_descriptor() const { return spare_.held().Get(); }

  void ProgramStarted() { ends_->Start(); }

  // Once there are many files of processes that have ended, adds them up and removes them.
  void Fold();

  // All that has been recorded. Throws Error.
  Snapshot Read();

  // Leaves the directory in place, with all that was folded. Throws Error.
  void Keep();

 private:
  std::vector<std::filesystem::path> List() const;
  bool FinishIfEnded(const std::filesystem::path& live_file, bool must_be_gone);

  const LoadOptions options_;
  const std::filesystem::path path_;
  os::SpareFile spare_;
  std::optional<EndWatcher> ends_;
  std::optional<SnapshotBuilder> folded_;
  bool can_fold_ = false;
  bool kept_ = false;
};

}  // namespace perftrack::tools

#endif  // PERFTRACK_TOOLS_RUN_RECORDS_HPP_
