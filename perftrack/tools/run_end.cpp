#include "perftrack/tools/run_end.hpp"

#include <poll.h>
#include <sys/inotify.h>

#include <fstream>

#include "perftrack/os/process.hpp"
#include "perftrack/store/layout.hpp"

namespace perftrack::tools {

EndWatcher::EndWatcher(const std::filesystem::path& directory)
    : events_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) {
  inotify_add_watch(events_, directory.c_str(), IN_CLOSE_WRITE | IN_EXCL_UNLINK);
}

void EndWatcher::Start() {
  // The thread inherits the mask, and so leaves signals to the others.
  const os::SignalsBlocked blocked;
  try {
    thread_ = std::thread([this] { Watch(); });
  } catch (const std::system_error&) {
    close(std::exchange(events_, -1));  // Events that are read late would give wrong times.
  }
}

EndWatcher::~EndWatcher() {
  stop_.Send(true);
  if (thread_.joinable()) thread_.join();
  if (events_ >= 0) close(events_);
}

void EndWatcher::Watch() {
  pollfd watched[] = {{events_, POLLIN, 0}, {stop_.read_end(), POLLIN, 0}};
  while (TEMP_FAILURE_RETRY(poll(watched, 2, -1)) > 0 && watched[1].revents == 0) {
    const std::lock_guard lock(mutex_);
    ReadEvents();
  }
}

void EndWatcher::ReadEvents() {
  alignas(inotify_event) char buffer[4096];
  for (ssize_t size = 0; (size = read(events_, buffer, sizeof buffer)) > 0;) {
    for (const char* at = buffer; at < buffer + size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(at);
      if (event.len != 0 && std::string_view(event.name).ends_with(".live")) {
        closed_ns_[event.name] = os::Nanoseconds();
      }
      at += sizeof event + event.len;
    }
  }
}

std::uint64_t EndWatcher::TakeEnd(const std::string& name) {
  const std::lock_guard lock(mutex_);
  ReadEvents();
  const auto entry = closed_ns_.extract(name);
  return entry ? entry.mapped() : 0;
}

void EndWatcher::Stamp(const std::filesystem::path& live_file) {
  const std::uint64_t end_ns = TakeEnd(live_file.filename());
  constexpr std::streamoff kAt = offsetof(store::Header, seen_ns);
  std::fstream file(live_file, std::ios::in | std::ios::out | std::ios::binary);
  std::uint64_t seen_ns = 0;
  file.seekg(kAt).read(reinterpret_cast<char*>(&seen_ns), sizeof seen_ns);
  if (end_ns > seen_ns)
    file.seekp(kAt).write(reinterpret_cast<const char*>(&end_ns), sizeof end_ns);
  file.close();
  TakeEnd(live_file.filename());  // That closing was this function's own.
}

}  // namespace perftrack::tools
