#include "perftrack/os/process.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace perftrack::os {
namespace {

// Empty for the executable, and null if no object holds the address.
const char* ObjectPath(const void* address) {
#if __GLIBC_PREREQ(2, 35)
  // Unlike dladdr, this does not wait for a thread that is inside dlopen.
  dl_find_object found;
  if (_dl_find_object(const_cast<void*>(address), &found) == 0) return found.dlfo_link_map->l_name;
#else
  Dl_info info;
  void* map = nullptr;
  if (dladdr1(address, &info, &map, RTLD_DL_LINKMAP) != 0) {
    return static_cast<link_map*>(map)->l_name;
  }
#endif
  return nullptr;
}

}  // namespace

std::array<char, 72> HostName() {
  std::array<char, 72> name{};
  gethostname(name.data(), name.size() - 1);
  return name;
}

std::string_view CommandLine(std::span<char> buffer) {
  const int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
  if (file < 0) return program_invocation_name;
  const ssize_t size = read(file, buffer.data(), buffer.size());
  close(file);
  return {buffer.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
}

std::string_view ModuleName(const void* address, std::span<char> buffer) {
  std::string_view path = IsStatic(address) ? ObjectPath(address) : "";
  if (path.empty()) {
    const ssize_t size = readlink("/proc/self/exe", buffer.data(), buffer.size());
    path = size > 0 ? std::string_view(buffer.data(), static_cast<std::size_t>(size))
                    : program_invocation_name;
    constexpr std::string_view kDeleted = " (deleted)";
    if (path.ends_with(kDeleted)) path.remove_suffix(kDeleted.size());
  }
  return path.substr(path.rfind('/') + 1);
}

bool IsStatic(const void* address) { return ObjectPath(address) != nullptr; }

bool HasEnded(pid_t thread) { return tgkill(getpid(), thread, 0) != 0 && errno == ESRCH; }

std::uint64_t Nanoseconds(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<std::uint64_t>(now.tv_sec) * 1'000'000'000 +
         static_cast<std::uint64_t>(now.tv_nsec);
}

std::uint64_t RandomWord() {
  std::uint64_t word = 0;
  // The raw call is no cancellation point. If it is refused, the time still varies.
  syscall(SYS_getrandom, &word, sizeof word, GRND_NONBLOCK);
  return word ^ Nanoseconds(CLOCK_REALTIME);
}

}  // namespace perftrack::os
