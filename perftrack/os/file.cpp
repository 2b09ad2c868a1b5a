#include "perftrack/os/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <perftrack/error.hpp>
#include <system_error>

#include "perftrack/os/descriptor_stream.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/text/escape.hpp"

namespace perftrack::os {
namespace {

namespace fs = std::filesystem;

// Has `write` fill the open file, and closes it.
void Fill(int file, const fs::path& shown, const std::function<void(std::ostream&)>& write) {
  DescriptorStream out(file);
  try {
    write(out);
  } catch (const Error& error) {
    close(file);
    if (out) throw;
    throw Error(fmt::format("{}: {}", text::Escape(shown.native()), error.what()));
  } catch (...) {
    close(file);
    throw;
  }
  if (close(file) != 0 || !out) ThrowFileError(shown, "cannot write", errno);
}

// Names such as /dev/stdout lead to whatever the caller's shell opened, which is not ours to swap.
bool NamesDescriptor(const fs::path& path) {
  return path == "/dev/stdout" || path == "/dev/stderr" || path.parent_path() == "/dev/fd" ||
         path.parent_path() == "/proc/self/fd";
}

}  // namespace

std::string AboutFile(const fs::path& path, std::string_view message) {
  return fmt::format("{}: {}", path == "-" ? "stdin" : text::Escape(path.native()), message);
}

void ThrowFileError(const fs::path& path, std::string_view action, int error) {
  throw Error(fmt::format("{}: {}: {}", text::Escape(path.native()), action,
                          std::generic_category().message(error)));
}

void ReplaceFile(const fs::path& path, const std::function<void(std::ostream&)>& write,
                 mode_t new_mode) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && (!S_ISREG(old.st_mode) || NamesDescriptor(path))) {
    const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0) ThrowFileError(path, "cannot open", errno);
    return Fill(file, path, write);
  }
  if (!exists && errno != ENOENT) ThrowFileError(path, "cannot create", errno);

  // A link is written where it leads, even if nothing is there yet.
  fs::path target = path;
  for (std::error_code ignored; fs::is_symlink(target, ignored);) {
    target = target.parent_path() / fs::read_symlink(target, ignored);
  }
  const fs::path draft = target.parent_path() / fmt::format(".perftrack-{:016x}", RandomWord());
  const int file =
      open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : new_mode);
  if (file < 0) ThrowFileError(path, "cannot create", errno);
  try {
    Fill(file, path, write);
    if (exists) chmod(draft.c_str(), old.st_mode & 0777);
    if (rename(draft.c_str(), target.c_str()) != 0) ThrowFileError(path, "cannot replace", errno);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

}  // namespace perftrack::os
