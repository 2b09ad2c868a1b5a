#include "perftrack/os/held_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace perftrack::os {

FileId FileId::Of(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? FileId{status.st_dev, status.st_ino} : FileId{};
}

FileId FileId::Of(const char* path) {
  struct stat status {};
  return stat(path, &status) == 0 ? FileId{status.st_dev, status.st_ino} : FileId{};
}

void HeldFile::Hold(int descriptor) {
  // From 64 on the kernel must enlarge its table, which takes milliseconds if there are threads.
  constexpr int kOutOfTheWay = 50;
  if (descriptor != descriptor_) Close();
  const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, kOutOfTheWay);
  if (moved >= 0) close(descriptor);
  descriptor_ = moved >= 0 ? moved : descriptor;
  id_ = FileId::Of(descriptor_);
}

int HeldFile::Get() const {
  return id_ != FileId{} && FileId::Of(descriptor_) == id_ ? descriptor_ : -1;
}

bool HeldFile::IsDeleted() const {
  struct stat status {};
  return fstat(Get(), &status) == 0 && status.st_nlink == 0;
}

void HeldFile::Close() {
  if (const int descriptor = Get(); descriptor >= 0) close(descriptor);
  id_ = {};
}

bool LockByte(int descriptor, int command, short type, off_t byte) {
  struct flock lock {};
  lock.l_type = type;
  lock.l_start = byte;
  lock.l_len = 1;
  return fcntl(descriptor, command, &lock) == 0;
}

}  // namespace perftrack::os
