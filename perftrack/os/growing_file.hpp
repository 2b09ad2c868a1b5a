#ifndef PERFTRACK_OS_GROWING_FILE_HPP_
#define PERFTRACK_OS_GROWING_FILE_HPP_

#include <climits>
#include <cstddef>
#include <string_view>

#include "perftrack/os/held_file.hpp"

namespace perftrack::os {

// A private file that is mapped piece by piece. Nothing here allocates, or needs much stack. A
// failure leaves its cause in errno.
class GrowingFile {
 public:
  // Creates DIRECTORY/.STEM.EXTENSION.
  bool CreateHidden(const char* directory, std::string_view stem, std::string_view extension);

  // Maps `size` more bytes, with their disk space reserved so that touching them cannot fault.
  void* Extend(std::size_t size);

  // Takes the dot from the start of its name.
  bool Reveal();

  void Remove() const;

  HeldFile& held() { return file_; }

 private:
  const char* Path() const { return revealed_ ? shown_ : hidden_; }
  bool Open(int flags);

  HeldFile file_;
  off_t size_ = 0;
  bool revealed_ = false;
  char hidden_[PATH_MAX] = {};
  char shown_[PATH_MAX] = {};
};

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_GROWING_FILE_HPP_
