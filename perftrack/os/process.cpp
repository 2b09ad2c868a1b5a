#include "perftrack/os/process.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <linux/capability.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace perftrack::os {
namespace {

struct Object {
  const link_map* map = nullptr;  // Null if no object holds the address.
  const void* start = nullptr;
};

Object ObjectAt(const void* address) {
#if __GLIBC_PREREQ(2, 35)
  // Unlike dladdr, this does not wait for a thread that is inside dlopen.
  dl_find_object found;
  if (_dl_find_object(const_cast<void*>(address), &found) != 0) return {};
  return {found.dlfo_link_map, found.dlfo_map_start};
#else
  Dl_info info;
  void* map = nullptr;
  if (dladdr1(address, &info, &map, RTLD_DL_LINKMAP) == 0) return {};
  return {static_cast<link_map*>(map), info.dli_fbase};
#endif
}

bool IsExecutable(const Object& object) { return object.map->l_name[0] == '\0'; }

std::span<const ElfW(Phdr)> SegmentsOf(const Object& object) {
  if (IsExecutable(object))
    return {reinterpret_cast<const ElfW(Phdr)*>(getauxval(AT_PHDR)), getauxval(AT_PHNUM)};
  const auto& header = *static_cast<const ElfW(Ehdr)*>(object.start);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_phoff != sizeof header)
    return {};
  return {reinterpret_cast<const ElfW(Phdr)*>(&header + 1), header.e_phnum};
}

}  // namespace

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

std::string_view ModuleName(const void* address, std::span<char> buffer) {
  std::string_view path = IsStatic(address) ? ObjectAt(address).map->l_name : "";
  if (path.empty()) {
    const ssize_t size = readlink("/proc/self/exe", buffer.data(), buffer.size());
    path = size > 0 ? std::string_view(buffer.data(), static_cast<std::size_t>(size))
                    : program_invocation_name;
    constexpr std::string_view kDeleted = " (deleted)";
    if (path.ends_with(kDeleted)) path.remove_suffix(kDeleted.size());
  }
  return path.substr(path.rfind('/') + 1);
}

bool IsStatic(const void* address) { return ObjectAt(address).map != nullptr; }

bool IsImmutable(const void* address, const void* user) {
  const Object object = ObjectAt(address);
  if (object.map == nullptr || (!IsExecutable(object) && object.map != ObjectAt(user).map))
    return false;
  const std::uintptr_t at = reinterpret_cast<std::uintptr_t>(address) - object.map->l_addr;
  const auto segments = SegmentsOf(object);
  return std::any_of(segments.begin(), segments.end(), [&](const ElfW(Phdr) & segment) {
    return segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0 &&
           at - segment.p_vaddr < segment.p_memsz;
  });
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
