#include "perftrack/os/build.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace perftrack::os {

std::optional<std::string> MappedPath(std::uintptr_t start) {
  const int file = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  std::string maps = "\n";
  char bytes[512];
  for (ssize_t size = 0; (size = read(file, bytes, sizeof bytes)) > 0;) maps.append(bytes, size);
  close(file);
  const std::size_t at = maps.find(fmt::format("\n{:08x}-", start));
  if (at == std::string::npos) return std::nullopt;
  const std::string line = maps.substr(at + 1, maps.find('\n', at + 1) - at - 1);
  const std::size_t slash = line.find('/');
  return slash != std::string::npos ? std::optional(line.substr(slash)) : std::nullopt;
}

}  // namespace perftrack::os
