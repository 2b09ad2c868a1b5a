#include "perftrack/os/ancestors.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <climits>

#include "perftrack/os/path.hpp"

namespace perftrack::os {
namespace {

std::array<char, 48> ProcPath(pid_t process, std::string_view file) {
  std::array<char, 48> path{};
  Join(path, {"/proc/", fmt::format_int(process).c_str(), "/", file});
  return path;
}

// What follows `name` and `sign` in one of the entries of a file in /proc, or nothing. It lasts
// until the next call.
std::string_view FindEntry(pid_t process, std::string_view file_name, char separator,
                           std::string_view name, char sign) {
  static char piece[4096];
  static char entry[PATH_MAX];
  const int file = open(ProcPath(process, file_name).data(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  std::string_view found;
  std::size_t size = 0;
  for (ssize_t got = 0; found.empty() && (got = read(file, piece, sizeof piece)) > 0;) {
    for (const char byte : std::string_view(piece, static_cast<std::size_t>(got))) {
      if (byte != separator) {
        if (size < sizeof entry) entry[size++] = byte;
        continue;
      }
      const std::string_view whole(entry, size);
      if (size > name.size() + 1 && whole.starts_with(name) && whole[name.size()] == sign) {
        found = whole.substr(name.size() + 1);
        break;
      }
      size = 0;
    }
  }
  close(file);
  return found;
}

// As it was when the process started.
std::string_view InitialVariable(pid_t process, std::string_view name) {
  return FindEntry(process, "environ", '\0', name, '=');
}

pid_t ParentOf(pid_t process) {
  const std::string_view text = FindEntry(process, "status", '\n', "PPid:", '\t');
  pid_t parent = 0;
  std::from_chars(text.data(), text.data() + text.size(), parent);
  return parent;
}

}  // namespace

bool DirectoryWhereSet(std::string_view name, std::string_view value, std::span<char> directory) {
  pid_t topmost = 0;
  for (pid_t next = getppid(); next > 0 && InitialVariable(next, name) == value;
       next = ParentOf(next)) {
    topmost = next;
  }
  if (topmost == 0) return false;
  // PWD at its start is preferred to its present directory, which `make -C` and scripts change.
  const std::string_view started_in = InitialVariable(topmost, "PWD");
  if (started_in.starts_with('/')) return Join(directory, {started_in});
  const ssize_t size =
      readlink(ProcPath(topmost, "cwd").data(), directory.data(), directory.size() - 1);
  if (size > 0) directory[static_cast<std::size_t>(size)] = '\0';
  return size > 0;
}

}  // namespace perftrack::os
