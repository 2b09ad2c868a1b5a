#ifndef PERFTRACK_TOOLS_RUN_END_HPP_
#define PERFTRACK_TOOLS_RUN_END_HPP_

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "perftrack/os/pipe.hpp"

namespace perftrack::tools {

// A program that is killed, or calls exec, reads no clock at its end. But the kernel then closes
// its live file. This notes when that happens in a directory, so that open timers have their time.
// Where the system has no inotify to spare, they keep the time that their process last knew.
class EndWatcher : os::Guard {
 public:
  explicit EndWatcher(const std::filesystem::path& directory);
  ~EndWatcher();

  // Call it once the program has been forked: a first thread changes how glibc's own signals are
  // handled, and the program would inherit that.
  void Start();

  // Writes that moment into a live file of today's version that is no longer locked.
  void Stamp(const std::filesystem::path& live_file);

 private:
  void Watch();
  void ReadEvents();  // Under the mutex.
  std::uint64_t TakeEnd(const std::string& name);

  int events_;
  os::Pipe<bool> stop_;
  std::mutex mutex_;
  std::map<std::string, std::uint64_t> closed_ns_;  // By file name.
  std::thread thread_;
};

}  // namespace perftrack::tools

#endif  // PERFTRACK_TOOLS_RUN_END_HPP_
