#include "perftrack/os/binary.hpp"

#include <dlfcn.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "perftrack/text/scan.hpp"

namespace perftrack::os {

Binary Binary::At(const void* address) {
  Binary binary;
#if __GLIBC_PREREQ(2, 35)
  // Unlike dladdr, this does not wait for a thread that is inside dlopen.
  dl_find_object found;
  if (_dl_find_object(const_cast<void*>(address), &found) != 0) return {};
  binary.map_ = found.dlfo_link_map;
  binary.start_ = reinterpret_cast<std::uintptr_t>(found.dlfo_map_start);
  binary.end_ = reinterpret_cast<std::uintptr_t>(found.dlfo_map_end);
#else
  Dl_info info;
  void* map = nullptr;
  if (dladdr1(address, &info, &map, RTLD_DL_LINKMAP) == 0) return {};
  binary.map_ = static_cast<link_map*>(map);
  binary.end_ = binary.start_ = reinterpret_cast<std::uintptr_t>(info.dli_fbase);
  for (const Segment& segment : binary.Segments()) {
    if (segment.p_type == PT_LOAD) binary.end_ = binary.bias() + segment.p_vaddr + segment.p_memsz;
  }
#endif
  return binary;
}

std::span<const Segment> Binary::Segments() const {
  if (IsExecutable())
    return {reinterpret_cast<const Segment*>(getauxval(AT_PHDR)), getauxval(AT_PHNUM)};
  const auto& header = *reinterpret_cast<const ElfW(Ehdr)*>(start_);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_phoff != sizeof header)
    return {};
  return {reinterpret_cast<const Segment*>(&header + 1), header.e_phnum};
}

std::string_view Binary::Path(std::span<char> buffer) const {
  if (map_ != nullptr && !IsExecutable()) return name();
  const ssize_t size = readlink("/proc/self/exe", buffer.data(), buffer.size());
  std::string_view path = size > 0 ? std::string_view(buffer.data(), static_cast<std::size_t>(size))
                                   : program_invocation_name;
  constexpr std::string_view kDeleted = " (deleted)";
  if (path.ends_with(kDeleted)) path.remove_suffix(kDeleted.size());
  return path;
}

std::string_view BuildIdIn(std::string_view notes, std::size_t alignment) {
  const auto aligned = [&](std::size_t size) {
    return alignment == 8 ? (size + 7) / 8 * 8 : (size + 3) / 4 * 4;
  };
  for (ElfW(Nhdr) note{}; notes.size() >= sizeof note;) {
    std::memcpy(&note, notes.data(), sizeof note);
    const std::size_t value_at = aligned(sizeof note + note.n_namesz);
    if (value_at + note.n_descsz > notes.size()) break;
    if (note.n_type == NT_GNU_BUILD_ID && notes.substr(sizeof note, note.n_namesz) ==
                                              std::string_view(ELF_NOTE_GNU, sizeof ELF_NOTE_GNU)) {
      return notes.substr(value_at, note.n_descsz);
    }
    notes.remove_prefix(std::min(aligned(value_at + note.n_descsz), notes.size()));
  }
  return {};
}

std::string_view ModuleName(const void* address, std::span<char> buffer) {
  const std::string_view path = Binary::At(address).Path(buffer);
  return text::BaseName(path);
}

bool IsStatic(const void* address) { return static_cast<bool>(Binary::At(address)); }

bool IsImmutable(const void* address, const void* user) {
  const Binary binary = Binary::At(address);
  if (!binary || (!binary.IsExecutable() && binary != Binary::At(user))) return false;
  const std::uintptr_t at = reinterpret_cast<std::uintptr_t>(address) - binary.bias();
  const auto segments = binary.Segments();
  return std::any_of(segments.begin(), segments.end(), [&](const Segment& segment) {
    return segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0 &&
           at - segment.p_vaddr < segment.p_memsz;
  });
}

}  // namespace perftrack::os
