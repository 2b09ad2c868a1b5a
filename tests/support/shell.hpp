// Running programs and handling files, as a user would from a shell.
#ifndef TESTS_SUPPORT_SHELL_HPP_
#define TESTS_SUPPORT_SHELL_HPP_

#include <filesystem>
#include <string>
#include <string_view>

namespace perftrack::test {

struct Outcome {
  int status = 0;  // As a shell gives it: 128 + N after signal N.
  std::string out;
  std::string err;
};

// Runs `command` in bash with no input, and with the built programs first on PATH.
Outcome Shell(const std::string& command);

// As one word for Shell.
std::string Quote(const std::string& word);

std::string ReadFile(const std::filesystem::path& path);
void WriteFile(const std::filesystem::path& path, std::string_view bytes);

inline bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// A new folder that is removed with this object.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  // Shell, from inside the folder.
  Outcome Shell(const std::string& command) const;

 private:
  std::filesystem::path path_;
};

}  // namespace perftrack::test

#endif  // TESTS_SUPPORT_SHELL_HPP_
