// The executable and the shared objects that this process has loaded. Nothing here allocates.
#ifndef PERFTRACK_OS_BINARY_HPP_
#define PERFTRACK_OS_BINARY_HPP_

#include <link.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace perftrack::os {

using Segment = ElfW(Phdr);

class Binary {
 public:
  // False if none holds the address.
  static Binary At(const void* address);
  explicit operator bool() const { return map_ != nullptr; }

  bool Holds(std::uintptr_t address) const { return address >= start_ && address < end_; }
  bool IsExecutable() const { return map_->l_name[0] == '\0'; }

  std::uintptr_t start() const { return start_; }

  // What is added to the addresses in its file.
  std::uintptr_t bias() const { return map_->l_addr; }
  std::span<const Segment> Segments() const;

  // As it was opened, so it may be relative. For the executable, this uses `buffer`.
  std::string_view Path(std::span<char> buffer) const;

  // What the loader knows it by: that path, or nothing for the executable.
  std::string_view name() const { return map_->l_name; }

  // The bytes of a segment, in memory.
  std::string_view BytesOf(const Segment& segment) const {
    return {reinterpret_cast<const char*>(bias() + segment.p_vaddr), segment.p_filesz};
  }

  friend bool operator==(const Binary&, const Binary&) = default;

 private:
  const link_map* map_ = nullptr;
  std::uintptr_t start_ = 0;
  std::uintptr_t end_ = 0;
};

// The GNU build id among the bytes of a PT_NOTE segment, or nothing.
std::string_view BuildIdIn(std::string_view notes, std::size_t alignment);

// The file name of the binary that holds `address`. It may use `buffer`.
std::string_view ModuleName(const void* address, std::span<char> buffer);

// Whether the address is in a binary, and not on a stack or the heap.
bool IsStatic(const void* address);

// Whether the bytes at `address` stay the same for as long as the module that holds `user` is
// loaded: they are read-only, and in that module or in the executable.
bool IsImmutable(const void* address, const void* user);

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_BINARY_HPP_
