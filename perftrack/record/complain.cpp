#include "perftrack/record/complain.hpp"

#include <unistd.h>

#include <algorithm>

#include "perftrack/os/guards.hpp"

namespace perftrack::record {

void Complain(std::initializer_list<std::string_view> message) {
  const os::Uninterrupted uninterrupted;
  char line[512];  // Short, since this may be a signal handler's small stack.
  std::size_t size = std::string_view("perftrack: ").copy(line, sizeof line);
  for (const std::string_view part : message)
    size += part.copy(line + size, sizeof line - 1 - size);
  std::replace_if(
      line, line + size, [](unsigned char byte) { return byte < ' '; }, '?');
  line[size++] = '\n';
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line, size);
}

}  // namespace perftrack::record
