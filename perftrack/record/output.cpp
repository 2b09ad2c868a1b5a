#include "perftrack/record/output.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "perftrack/os/growing_file.hpp"
#include "perftrack/os/guards.hpp"
#include "perftrack/os/path.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/os/spare_file.hpp"
#include "perftrack/record/settings.hpp"

namespace perftrack::record::output {
namespace {

using os::FileId;
using os::SpareFile;

// What a forked child inherits.
struct Inherited {
  bool prepared;
  bool wants_spare;
  bool made_directory;
  FileId root;  // These two are as they were at loading.
  FileId directory;
  SpareFile spare;
  char scratch[PATH_MAX];
};

struct Own {
  bool has_file;
  bool revealed;
  bool loss_in_spare;
  bool loss_marked;
  SpareFile::Tag* first_extent;  // Null unless the store is in the spare file.
  std::array<char, 128> stem;
  os::GrowingFile file;
};

constinit Inherited inherited{};
constinit Own own{};

bool IsJailed() { return FileId::Of("/") != inherited.root; }

// In a jail the directory's path leads somewhere else, where no reader will look.
bool CanReachDirectory() {
  if (!IsJailed() || (inherited.directory != FileId{} &&
                      FileId::Of(GetSettings().directory) == inherited.directory))
    return true;
  errno = ENOENT;
  return false;
}

// `run` removes its directory when it ends, and a process that outlives it must not bring it back.
bool EnsureDirectory() {
  if (!CanReachDirectory()) return false;
  if (GetSettings().run || IsJailed()) return true;
  if (!os::Join(inherited.scratch, {GetSettings().directory})) return false;
  if (!os::MakeDirectories(inherited.scratch)) return errno == EEXIST;
  inherited.made_directory = true;
  return true;
}

// Another process that ends with nothing recorded may remove the directory between the two steps.
template <class Create>
bool InDirectory(Create create) {
  for (int attempt = 0; attempt < 3 && EnsureDirectory(); ++attempt) {
    if (create(GetSettings().directory)) return true;
    if (errno != ENOENT) break;
  }
  return false;
}

void HoldSpare() {
  SpareFile& spare = inherited.spare;
  if (!inherited.wants_spare || spare.IsUsable()) return;
  const auto& run = GetSettings().run;
  if (run && spare.Adopt(run->spare_descriptor, run->spare_inode)) return;
  InDirectory([&](const char* directory) { return spare.Open(directory, os::IsPrivileged()); });
}

const char* MarkOfLoss() {
  return os::Join(inherited.scratch, {GetSettings().directory, "/", FileStem(), ".lost"})
             ? inherited.scratch
             : "";
}

std::span<char> ChunkAt(void* start, std::size_t size) {
  return {static_cast<char*>(start), start != nullptr ? size : 0};
}

std::span<char> ChunkAfter(SpareFile::Tag* tag) {
  return tag != nullptr ? ChunkAt(tag + 1, tag->size - sizeof *tag) : std::span<char>();
}

}  // namespace

void Prepare() {
  const Settings& settings = GetSettings();
  if (settings.destination != Destination::kDirectory) return;
  const os::Uninterrupted uninterrupted;
  if (std::exchange(inherited.prepared, true)) return HoldSpare();
  inherited.root = FileId::Of("/");
  inherited.wants_spare = settings.run || os::IsPrivileged();
  HoldSpare();
  inherited.directory = FileId::Of(settings.directory);
}

std::span<char> Begin(std::size_t size) {
  Prepare();
  // The random part keeps reused pids, and containers that share a host name, apart.
  os::Join(own.stem, {os::HostInFileNames().data(), "-", fmt::format_int(getpid()).c_str(), "-",
                      fmt::format_int(os::RandomWord()).c_str()});
  own.has_file = InDirectory(
      [](const char* directory) { return own.file.CreateHidden(directory, FileStem(), "live"); });
  if (own.has_file) {
    if (void* start = own.file.Extend(size)) return ChunkAt(start, size);
  }
  const os::KeepErrno keep_errno;
  if (std::exchange(own.has_file, false)) own.file.Remove();
  own.file.held().Close();
  if (inherited.spare.IsUsable()) own.first_extent = inherited.spare.Extend(size, nullptr);
  return ChunkAfter(own.first_extent);
}

std::span<char> Extend(std::size_t size) {
  if (own.has_file) return ChunkAt(own.file.Extend(size), size);
  HoldSpare();
  SpareFile::Tag* tag = inherited.spare.Extend(size, own.first_extent);
  if (tag != nullptr) SpareFile::Reveal(*tag);
  return ChunkAfter(tag);
}

bool Reveal() {
  if (own.first_extent != nullptr) SpareFile::Reveal(*own.first_extent);
  own.revealed = own.first_extent != nullptr || own.file.Reveal();
  if (!own.revealed) {
    const os::KeepErrno keep_errno;
    own.file.Remove();
  }
  return own.revealed;
}

bool HasOwnFile() { return own.has_file; }

bool IsVisible() {
  return own.revealed && !(own.has_file ? own.file.held() : inherited.spare.held()).IsDeleted();
}

void NoteLoss(int cause) {
  if (own.loss_in_spare || own.loss_marked) return;
  const os::KeepErrno keep_errno;
  own.loss_in_spare = inherited.spare.NoteLoss(cause);
  // A full disk usually still has room for an empty file.
  own.loss_marked =
      !own.loss_in_spare && CanReachDirectory() && mknod(MarkOfLoss(), S_IFREG | 0600, 0) == 0;
}

bool CanBeReplaced() { return own.first_extent == nullptr && CanReachDirectory(); }

std::string_view FileStem() { return own.stem.data(); }

void Replaced() {
  if (own.has_file) own.file.Remove();
  if (std::exchange(own.loss_in_spare, false)) inherited.spare.RetractLoss();
  if (own.loss_marked) unlink(MarkOfLoss());
}

void Tidy() {
  // Other threads may still be adding to a store that is in the spare file.
  if (GetSettings().run || own.first_extent != nullptr || !CanReachDirectory()) return;
  const os::Uninterrupted uninterrupted;
  inherited.wants_spare = false;
  inherited.spare.CloseAndTidy();
  // This fails unless it is empty.
  if (inherited.made_directory) rmdir(GetSettings().directory);
}

void Forget() {
  if (!inherited.prepared) return;
  const os::Uninterrupted uninterrupted;
  own.file.held().Close();
  new (&own) Own{};
}

}  // namespace perftrack::record::output
