#ifndef PERFTRACK_OS_INPUT_FILE_HPP_
#define PERFTRACK_OS_INPUT_FILE_HPP_

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace perftrack::os {

// A file, pipe or device that is read once. Errors give the cause; the caller adds the name.
class InputFile {
 public:
  // One with nothing in it.
  InputFile() : descriptor_(-1), open_error_(0), ended_(true) {}
  // "-" is stdin. A failure to open is thrown by the first read.
  explicit InputFile(const std::filesystem::path& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  bool missing() const;

  // Appends `size` bytes to `bytes` and returns true, or as many as are left and returns false.
  bool Append(std::string& bytes, std::size_t size);

  // Appends all that is left. Throws Error if `bytes` would grow past `limit`.
  void AppendRest(std::string& bytes, std::size_t limit);

  // The present size, if this is a regular file.
  std::optional<std::size_t> Size() const;

  // Whether another process holds a lock on that byte, as one does on the start of its counts.
  bool IsLocked(std::size_t byte = 0) const;

  // The first `size` bytes of a regular file, in memory that shows what others write to them.
  std::shared_ptr<const char> Map(std::size_t size) const;

 private:
  int descriptor_;
  int open_error_;
  bool ended_ = false;
};

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_INPUT_FILE_HPP_
