#ifndef PERFTRACK_TOOLS_DIRECTORY_WATCHER_HPP_
#define PERFTRACK_TOOLS_DIRECTORY_WATCHER_HPP_

#include <filesystem>
#include <map>
#include <optional>
#include <perftrack/snapshot.hpp>

namespace perftrack::tools {

// Tells what each process in an output directory has recorded since it was last read.
class DirectoryWatcher {
 public:
  struct News {
    std::string stem;        // Of the process's files.
    Snapshot added;          // It has no origin.
    bool was_reset = false;  // If so, `added` is all since that reset.
  };

  explicit DirectoryWatcher(std::filesystem::path directory) : directory_(std::move(directory)) {}

  // A file that cannot be read is tried again the next time, and is left out meanwhile.
  std::vector<News> Read();

  // The same for one file.
  std::optional<News> Read(const std::filesystem::path& file);

  void Forget(const std::string& stem) { known_.erase(stem); }

  // Why the last reading left files out, and the notices of those that it read.
  const std::vector<std::string>& notices() const { return notices_; }

 private:
  struct Known {
    Snapshot so_far;
    bool ended = false;
  };

  std::filesystem::path directory_;
  std::map<std::string, Known> known_;
  std::vector<std::string> notices_;
};

}  // namespace perftrack::tools

#endif  // PERFTRACK_TOOLS_DIRECTORY_WATCHER_HPP_
