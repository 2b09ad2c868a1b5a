#include "tests/support/shell.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace perftrack::test {

std::string Quote(const std::string& word) {
  std::string quoted = "'";
  for (const char byte : word) quoted += byte == '\'' ? std::string("'\\''") : std::string(1, byte);
  return quoted + "'";
}

Outcome Shell(const std::string& command) {
  const TempDir streams;
  const std::string line =
      fmt::format("PATH={}:\"$PATH\" exec bash -c {} </dev/null >{} 2>{}", Quote(BUILD_DIR "/bin"),
                  Quote(command), Quote(streams / "out"), Quote(streams / "err"));
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          ReadFile(streams / "out"), ReadFile(streams / "err")};
}

std::string ReadFile(const std::filesystem::path& path) {
  const std::ifstream in(path, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return bytes.str();
}

void WriteFile(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream out(path, std::ios::binary);
  if (!(out << bytes).flush()) throw std::runtime_error("cannot write " + path.string());
}

TempDir::TempDir() {
  std::string name = std::filesystem::temp_directory_path() / "perftrack-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Outcome TempDir::Shell(const std::string& command) const {
  return test::Shell(fmt::format("cd {} || exit\n{}", Quote(path_), command));
}

}  // namespace perftrack::test
