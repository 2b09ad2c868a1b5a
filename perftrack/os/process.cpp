#include "perftrack/os/process.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace perftrack::os {

std::array<char, 72> HostName() {
  std::array<char, 72> name{};
  gethostname(name.data(), name.size() - 1);
  return name;
}

std::array<char, 72> HostInFileNames() {
  auto host = HostName();
  std::replace_if(
      host.begin(), host.end(), [](char c) { return c == '/' || c == '.'; }, '_');
  return host;
}

bool IsPrivileged() {
  __user_cap_header_struct self{_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {};
  return geteuid() == 0 || (syscall(SYS_capget, &self, sets) == 0 &&
                            (sets[0].permitted & (1U << CAP_SETUID | 1U << CAP_SYS_CHROOT)) != 0);
}

std::size_t PageSize() { return getauxval(AT_PAGESZ); }

std::string_view CommandLine(std::span<char> buffer) {
  const int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
  if (file < 0) return program_invocation_name;
  const ssize_t size = read(file, buffer.data(), buffer.size());
  close(file);
  return {buffer.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
}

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
