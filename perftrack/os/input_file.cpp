#include "perftrack/os/input_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <perftrack/error.hpp>
#include <system_error>

namespace perftrack::os {
namespace {

constexpr std::size_t kStep = std::size_t{64} << 10;

[[noreturn]] void Fail(std::string_view action, int error) {
  throw Error(fmt::format("cannot {}: {}", action, std::generic_category().message(error)));
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      open_error_(descriptor_ < 0 ? errno : 0) {}

InputFile::~InputFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

bool InputFile::missing() const { return open_error_ == ENOENT; }

bool InputFile::Append(std::string& bytes, std::size_t size) {
  if (open_error_ != 0) Fail("open", open_error_);
  if (ended_) return false;
  std::size_t filled = bytes.size();
  bytes.resize(filled + size);
  while (filled < bytes.size() && !ended_) {
    const ssize_t got = read(descriptor_, &bytes[filled], bytes.size() - filled);
    if (got < 0 && errno != EINTR) Fail("read", errno);
    if (got > 0) filled += static_cast<std::size_t>(got);
    ended_ = got == 0;
  }
  bytes.resize(filled);
  return !ended_;
}

void InputFile::AppendRest(std::string& bytes, std::size_t limit) {
  const std::size_t expected = Size().value_or(0);
  bool more = true;
  while (std::max(expected, bytes.size()) <= limit) {
    if (!more) return;
    more = Append(bytes, expected - std::min(expected, bytes.size()) + kStep);
  }
  throw Error(fmt::format("is over the limit of {} bytes", limit));
}

std::optional<std::size_t> InputFile::Size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return static_cast<std::size_t>(status.st_size);
}

bool InputFile::IsLocked(std::size_t byte) const {
  struct flock lock {};
  lock.l_type = F_WRLCK;
  lock.l_start = static_cast<off_t>(byte);
  lock.l_len = 1;
  return fcntl(descriptor_, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

std::shared_ptr<const char> InputFile::Map(std::size_t size) const {
  void* memory = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor_, 0);
  if (memory == MAP_FAILED) Fail("map", errno);
  return {static_cast<const char*>(memory), [=](const char*) { munmap(memory, size); }};
}

}  // namespace perftrack::os
