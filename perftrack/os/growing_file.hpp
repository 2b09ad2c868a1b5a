#ifndef PERFTRACK_OS_GROWING_FILE_HPP_
#define PERFTRACK_OS_GROWING_FILE_HPP_

#include <sys/types.h>

#include <climits>
#include <cstddef>
#include <string_view>

namespace perftrack::os {

// A private file that is mapped piece by piece. It holds no descriptor between calls, since a
// program may close or reuse any. Nothing here allocates. A failure leaves its cause in errno.
class GrowingFile {
 public:
  // Creates DIRECTORY/.NAME, and the directory if need be.
  bool CreateHidden(const char* directory, std::string_view name);

  // Maps `size` more bytes, with their disk space reserved so that touching them cannot fault.
  void* Extend(std::size_t size);

  // Renames it to DIRECTORY/NAME.
  bool Reveal();

  void Remove() const;

 private:
  char path_[PATH_MAX] = {};
  std::size_t name_at_ = 0;
  off_t size_ = 0;
};

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_GROWING_FILE_HPP_
