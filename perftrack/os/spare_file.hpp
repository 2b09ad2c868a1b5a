// The file that processes share when they cannot create their own: see docs/live-file.md.
#ifndef PERFTRACK_OS_SPARE_FILE_HPP_
#define PERFTRACK_OS_SPARE_FILE_HPP_

#include <climits>
#include <cstdint>
#include <string_view>

#include "perftrack/os/held_file.hpp"

namespace perftrack::os {

// It is opened while the process still may, and forked children inherit it. Calls must not overlap
// within a process. Nothing here allocates. A failure leaves its cause in errno.
class SpareFile {
 public:
  static constexpr std::string_view kMagic = "perftrack spare\n";
  static constexpr std::string_view kExtension = ".spare";
  static constexpr std::uint32_t kVersion = 1;
  static constexpr std::size_t kSmallestPage = 4096;
  // `run` sets it to "DESCRIPTOR:INODE:DIRECTORY".
  static constexpr const char* kVariable = "PERFTRACK_RUN";

  // It has the first page to itself.
  struct Head {
    char magic[16];
    std::uint32_t version;
    std::uint32_t cause;  // The errno of the latest process that kept nothing.
    std::uint64_t lost;   // How many did.
    std::uint64_t end;    // Of the last extent, or of this page.
  };

  // The start of each extent.
  struct alignas(64) Tag {
    static constexpr std::uint64_t kReady = 0x746e'6574'7865'8f70;

    std::uint64_t ready;  // Written last.
    std::uint64_t first;  // The offset of its store's first extent.
    std::uint64_t size;   // With this tag.
  };

  // Opens this host's and user's file in `directory`, and creates it if `may_create`.
  bool Open(const char* directory, bool may_create);

  // Uses a copy of a descriptor that the process inherited, if it still is that file.
  bool Adopt(int descriptor, ino_t inode);

  bool IsUsable() const { return file_.Get() >= 0 && !file_.IsDeleted(); }
  const HeldFile& held() const { return file_; }
  const char* path() const { return path_; }

  // Maps a new extent of `size` bytes, a whole number of pages. It continues the store that `first`
  // begins, or else begins one. Readers skip it until it is revealed.
  Tag* Extend(std::size_t size, const Tag* first);
  static void Reveal(Tag& tag);

  // These need only the mapping, and so work on a full disk and without the descriptor.
  bool NoteLoss(int cause);
  void RetractLoss();

  void Close();

  // Closes it. Then removes it, if it holds nothing and no other process has it open.
  void CloseAndTidy();

 private:
  bool Create(const char* directory);
  bool Map(int descriptor);

  HeldFile file_;
  Head* head_ = nullptr;
  char path_[PATH_MAX] = {};
  char draft_[PATH_MAX] = {};
};

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_SPARE_FILE_HPP_
