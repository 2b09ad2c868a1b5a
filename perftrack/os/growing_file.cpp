#include "perftrack/os/growing_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "perftrack/os/path.hpp"

namespace perftrack::os {

bool GrowingFile::CreateHidden(const char* directory, std::string_view stem,
                               std::string_view extension) {
  return Join(hidden_, {directory, "/.", stem, ".", extension}) &&
         Join(shown_, {directory, "/", stem, ".", extension}) && Open(O_CREAT | O_EXCL);
}

bool GrowingFile::Open(int flags) {
  const int file = open(Path(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0600);
  if (file < 0) return false;
  if (flags == 0 && FileId::Of(file) != file_.id()) {
    close(file);
    errno = ESTALE;
    return false;
  }
  // The lock lasts for as long as the process runs, which is how readers tell.
  LockByte(file, F_OFD_SETLK, F_RDLCK, 0);
  file_.Hold(file);
  return true;
}

void* GrowingFile::Extend(std::size_t size) {
  if (file_.Get() < 0 && !Open(0)) return nullptr;
  const int file = file_.Get();
  int error = posix_fallocate(file, size_, static_cast<off_t>(size));
  void* pages = MAP_FAILED;
  if (error == 0) {
    pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, size_);
    error = errno;
  }
  if (pages == MAP_FAILED) {
    // A failed reservation may have taken what space there was. Shrinking the file could fault a
    // reader.
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, size_, static_cast<off_t>(size));
    errno = error;
    return nullptr;
  }
  size_ += static_cast<off_t>(size);
  return pages;
}

bool GrowingFile::Reveal() {
  revealed_ = std::rename(hidden_, shown_) == 0;
  return revealed_;
}

void GrowingFile::Remove() const { unlink(Path()); }

}  // namespace perftrack::os
