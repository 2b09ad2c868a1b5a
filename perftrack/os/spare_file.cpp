#include "perftrack/os/spare_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <utility>

#include "perftrack/os/guards.hpp"
#include "perftrack/os/path.hpp"
#include "perftrack/os/process.hpp"

namespace perftrack::os {
namespace {

bool ReadHead(int file, SpareFile::Head& head) {
  return pread(file, &head, sizeof head, 0) == sizeof head &&
         std::string_view(head.magic, sizeof head.magic) == SpareFile::kMagic &&
         head.version == SpareFile::kVersion;
}

// In a directory that others can write to, one of them may have put a file under our name.
bool IsPrivate(int file) {
  struct stat status {};
  return fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & 077) == 0;
}

void CloseKeepingErrno(int file) {
  const KeepErrno keep_errno;
  close(file);
}

}  // namespace

bool SpareFile::Open(const char* directory, bool may_create) {
  if (!Join(path_, {directory, "/", HostInFileNames().data(), "-",
                    fmt::format_int(geteuid()).c_str(), kExtension}))
    return false;
  // Its last user may be removing it just now.
  for (int attempt = 0; attempt < 20; ++attempt) {
    const int file = open(path_, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (file < 0) {
      if (errno != ENOENT || !may_create || !Create(directory)) return false;
    } else if (!IsPrivate(file)) {
      close(file);
      errno = EPERM;
      return false;
    } else if (!LockByte(file, F_OFD_SETLK, F_RDLCK, 0) && errno == EAGAIN) {
      close(file);
      usleep(1000);
    } else if (!Map(file)) {
      return false;
    } else if (!file_.IsDeleted()) {
      return true;
    }
  }
  errno = EAGAIN;
  return false;
}

// It gets its name only when it is whole, and never takes the place of another.
bool SpareFile::Create(const char* directory) {
  if (!Join(draft_, {directory, "/.perftrack-", fmt::format_int(RandomWord()).c_str()}))
    return false;
  const int file = open(draft_, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) return false;
  Head head{.magic = {}, .version = kVersion, .cause = 0, .lost = 0, .end = PageSize()};
  kMagic.copy(head.magic, sizeof head.magic);
  errno = posix_fallocate(file, 0, static_cast<off_t>(head.end));
  const bool created = errno == 0 && write(file, &head, sizeof head) == sizeof head &&
                       (link(draft_, path_) == 0 || errno == EEXIST);
  const KeepErrno keep_errno;
  close(file);
  unlink(draft_);
  return created;
}

bool SpareFile::Adopt(int descriptor, ino_t inode) {
  return FileId::Of(descriptor).inode == inode && Map(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

bool SpareFile::Map(int descriptor) {
  void* page = MAP_FAILED;
  errno = EINVAL;
  if (Head head{}; ReadHead(descriptor, head)) {
    page = mmap(nullptr, sizeof head, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  }
  if (page == MAP_FAILED) {
    CloseKeepingErrno(descriptor);
    return false;
  }
  if (Head* old = std::exchange(head_, static_cast<Head*>(page))) munmap(old, sizeof *old);
  file_.Hold(descriptor);
  return true;
}

SpareFile::Tag* SpareFile::Extend(std::size_t size, const Tag* first) {
  const int file = file_.Get();
  if (head_ == nullptr || file < 0) {
    errno = EBADF;
    return nullptr;
  }
  // Space is reserved before it is claimed, since a hole could fault a reader on a full disk.
  // Where the system cannot reserve, posix_fallocate would write zeros over another's counts.
  const std::atomic_ref end(head_->end);
  std::uint64_t at = end;
  do {
    if (fallocate(file, 0, static_cast<off_t>(at), static_cast<off_t>(size)) != 0) return nullptr;
  } while (!end.compare_exchange_strong(at, at + size));
  void* pages =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, static_cast<off_t>(at));
  if (pages == MAP_FAILED) return nullptr;
  // This tells readers that the process runs. Forked processes share the open file, so this is a
  // lock of the process and not of the open file.
  if (first == nullptr) LockByte(file, F_SETLK, F_RDLCK, static_cast<off_t>(at));
  auto* tag = static_cast<Tag*>(pages);
  tag->first = first != nullptr ? first->first : at;
  tag->size = size;
  return tag;
}

void SpareFile::Reveal(Tag& tag) { std::atomic_ref(tag.ready) = Tag::kReady; }

bool SpareFile::NoteLoss(int cause) {
  if (head_ == nullptr) return false;
  std::atomic_ref(head_->cause) = static_cast<std::uint32_t>(cause);
  ++std::atomic_ref(head_->lost);
  return true;
}

void SpareFile::RetractLoss() {
  if (head_ == nullptr) return;
  // The loss may have been noted in a file that has since been deleted.
  const std::atomic_ref lost(head_->lost);
  for (std::uint64_t count = lost; count != 0 && !lost.compare_exchange_weak(count, count - 1);) {
  }
}

void SpareFile::Close() {
  if (Head* old = std::exchange(head_, nullptr)) munmap(old, sizeof *old);
  file_.Close();
}

void SpareFile::CloseAndTidy() {
  const FileId id = file_.id();
  // Forked relatives share this process's lock, so only a file opened anew can tell if they remain.
  Close();
  if (id == FileId{}) return;
  const int file = open(path_, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
  if (file < 0) return;
  if (Head head{}; LockByte(file, F_OFD_SETLK, F_WRLCK, 0) && ReadHead(file, head) &&
                   head.lost == 0 && head.end == PageSize() &&
                   FileId::Of(file) == FileId::Of(path_)) {
    unlink(path_);
  }
  close(file);
}

}  // namespace perftrack::os
