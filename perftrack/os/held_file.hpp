// Keeping hold of files inside a program that knows nothing of them. Nothing here allocates.
#ifndef PERFTRACK_OS_HELD_FILE_HPP_
#define PERFTRACK_OS_HELD_FILE_HPP_

#include <sys/types.h>

namespace perftrack::os {

// What tells one file from another, whatever its name. All zeros if there is no such file.
struct FileId {
  static FileId Of(int descriptor);
  static FileId Of(const char* path);

  dev_t device = 0;
  ino_t inode = 0;

  friend bool operator==(const FileId&, const FileId&) = default;
};

// An open file stays writable after its process has changed user or root directory. But the program
// may close or reuse any descriptor, so this one is checked before each use.
class HeldFile {
 public:
  // Takes over a descriptor that closes on exec, and moves it past those that programs pick.
  void Hold(int descriptor);

  // The descriptor, or -1 if the program has closed it.
  int Get() const;

  // Whether the file is held, but has lost its last name.
  bool IsDeleted() const;

  void Close();

  const FileId& id() const { return id_; }

 private:
  int descriptor_ = 0;
  FileId id_;
};

// Locks one byte of a file without waiting. `command` and `type` are as for fcntl.
bool LockByte(int descriptor, int command, short type, off_t byte);

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_HELD_FILE_HPP_
