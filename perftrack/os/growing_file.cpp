#include "perftrack/os/growing_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace perftrack::os {

bool GrowingFile::CreateHidden(const char* directory, std::string_view name) {
  const std::size_t size =
      fmt::format_to_n(path_, sizeof path_ - 1, "{}/.{}", directory, name).size;
  if (size >= sizeof path_) {
    errno = ENAMETOOLONG;
    return false;
  }
  name_at_ = size - name.size() - 1;
  int cause = ENOENT;
  for (char* slash = path_; (slash = std::strchr(slash + 1, '/')) != nullptr;) {
    *slash = '\0';
    if (mkdir(path_, 0777) != 0 && errno != EEXIST && cause == ENOENT) cause = errno;
    *slash = '/';
  }
  const int file = open(path_, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file >= 0) close(file);
  if (file < 0 && errno == ENOENT) errno = cause;
  return file >= 0;
}

void* GrowingFile::Extend(std::size_t size) {
  const int file = open(path_, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
  if (file < 0) return nullptr;
  // The mapping keeps this lock for as long as the process runs, which is how readers tell.
  struct flock running {};
  running.l_type = F_RDLCK;
  fcntl(file, F_OFD_SETLK, &running);
  int error = posix_fallocate(file, size_, static_cast<off_t>(size));
  void* pages = MAP_FAILED;
  if (error == 0) {
    pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, size_);
    error = errno;
  }
  // A failed reservation may have taken what space there was. Shrinking the file could fault a
  // reader.
  if (pages == MAP_FAILED) {
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, size_, static_cast<off_t>(size));
  }
  close(file);
  errno = error;
  if (pages == MAP_FAILED) return nullptr;
  size_ += static_cast<off_t>(size);
  return pages;
}

bool GrowingFile::Reveal() {
  char shown[sizeof path_];
  std::memcpy(shown, path_, name_at_);
  std::memcpy(shown + name_at_, path_ + name_at_ + 1, sizeof path_ - name_at_ - 1);
  if (std::rename(path_, shown) != 0) return false;
  std::memcpy(path_, shown, sizeof path_ - 1);
  return true;
}

void GrowingFile::Remove() const { unlink(path_); }

}  // namespace perftrack::os
