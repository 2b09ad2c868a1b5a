// What tells one build of a binary from another. The recorder finds it in memory, and the tools in
// the file. `bytes_of(segment)` gives the bytes from either.
#ifndef PERFTRACK_OS_BUILD_HPP_
#define PERFTRACK_OS_BUILD_HPP_

#include <fmt/format.h>
#include <sys/stat.h>

#include <optional>
#include <string>

#include "perftrack/os/binary.hpp"
#include "perftrack/text/hash.hpp"

namespace perftrack::os {

// The file that is mapped at the very start of a binary, as the kernel names it.
std::optional<std::string> MappedPath(std::uintptr_t start);

template <class BytesOf>
std::string_view BuildIdOf(std::span<const Segment> segments, BytesOf bytes_of) {
  for (const Segment& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    if (const auto id = BuildIdIn(bytes_of(segment), segment.p_align); !id.empty()) return id;
  }
  return {};
}

// The build id in hex. Without one, it is "code:" and a hash of the machine code and of the file's
// size and time of writing, since names and lines may change while the code does not.
template <class BytesOf>
std::string BuildOf(std::span<const Segment> segments, BytesOf bytes_of, const std::string& path) {
  std::string build;
  for (const unsigned char byte : BuildIdOf(segments, bytes_of).substr(0, 64)) {
    build += fmt::format("{:02x}", byte);
  }
  if (!build.empty()) return build;
  struct stat file {};
  stat(path.c_str(), &file);
  std::uint64_t hash = text::HashText(
      fmt::format("{} {} {}", file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec));
  for (const Segment& segment : segments) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & (PF_R | PF_X)) == (PF_R | PF_X))
      hash = text::HashText(bytes_of(segment), hash + segment.p_vaddr);
  }
  return fmt::format("code:{:016x}", hash);
}

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_BUILD_HPP_
