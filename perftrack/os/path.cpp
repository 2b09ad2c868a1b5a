#include "perftrack/os/path.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <cstring>

namespace perftrack::os {

bool Join(std::span<char> buffer, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (part.size() >= buffer.size()) {
      errno = ENAMETOOLONG;
      return false;
    }
    buffer = buffer.subspan(part.copy(buffer.data(), part.size()));
    buffer.front() = '\0';
  }
  return true;
}

bool MakeDirectories(char* path) {
  if (mkdir(path, 0777) == 0) return true;
  if (errno != ENOENT) return false;
  for (char* slash = path; (slash = std::strchr(slash + 1, '/')) != nullptr;) {
    *slash = '\0';
    const bool is_there = mkdir(path, 0777) == 0 || errno == EEXIST;
    *slash = '/';
    if (!is_there) return false;
  }
  return mkdir(path, 0777) == 0;
}

}  // namespace perftrack::os
