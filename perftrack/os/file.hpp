#ifndef PERFTRACK_OS_FILE_HPP_
#define PERFTRACK_OS_FILE_HPP_

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string_view>

namespace perftrack::os {

// "PATH: MESSAGE", where the path "-" is stdin.
std::string AboutFile(const std::filesystem::path& path, std::string_view message);

// Throws Error("PATH: ACTION: the text of `error`").
[[noreturn]] void ThrowFileError(const std::filesystem::path& path, std::string_view action,
                                 int error);

// Has `write` fill a hidden file beside `path`, then renames it to `path`, so that a failure leaves
// what was there. A file that is replaced keeps its permissions, and a link its target. A device or
// a pipe is written in place. Throws Error.
void ReplaceFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write,
                 mode_t new_mode = 0666);

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_FILE_HPP_
