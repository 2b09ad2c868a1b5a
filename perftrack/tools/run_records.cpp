#include "perftrack/tools/run_records.hpp"

#include <fmt/format.h>

#include <cstring>
#include <perftrack/error.hpp>

#include "perftrack/os/input_file.hpp"
#include "perftrack/os/signals.hpp"
#include "perftrack/store/layout.hpp"

namespace perftrack::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kFewestToFold = 64;

fs::path MakePrivateDirectory(const fs::path& parent) {
  std::string name = fs::absolute(parent.empty() ? "/tmp" : parent) / "perftrack-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    os::ThrowFileError(fs::path(name).parent_path(), "cannot create a directory", errno);
  }
  return name;
}

bool Exists(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

fs::path WithExtension(fs::path path, const char* extension) {
  return path.replace_extension(extension);
}

}  // namespace

RunRecords::RunRecords(Environment& environment, LoadOptions options)
    : options_(std::move(options)), path_(MakePrivateDirectory(environment.Get("TMPDIR"))) {
  const auto failing_writes = os::FailingWrites();
  // Where even this file does not look locked, nothing tells a running process from an ended one.
  can_fold_ = spare_.Open(path_.c_str(), true) && os::InputFile(spare_.path()).IsLocked();
  environment.Set("PERFTRACK_OUT", path_);
  environment.Set(os::SpareFile::kVariable, fmt::format("{}:{}:{}", spare_descriptor(),
                                                        spare_.held().id().inode, path_.native()));
  ends_.emplace(path_);
}

RunRecords::~RunRecords() {
  spare_.Close();
  if (kept_) return;
  // Under another name, descendants that still run cannot add to it while it is emptied.
  const fs::path aside = WithExtension(path_, ".ended");
  std::error_code error;
  fs::rename(path_, aside, error);
  const fs::path& doomed = error ? path_ : aside;
  // A call that began before the renaming may still get through.
  for (int attempt = 0; attempt < 3 && Exists(doomed); ++attempt) fs::remove_all(doomed, error);
}

std::vector<fs::path> RunRecords::List() const {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(path_, error), end; !error && entry != end;
       entry.increment(error)) {
    if (!entry->path().filename().native().starts_with('.')) files.push_back(entry->path());
  }
  // A listing that overlaps changes may have a name twice.
  std::sort(files.begin(), files.end());
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return files;
}

// Says whether the file's process has ended, and if so writes the moment into it.
bool RunRecords::FinishIfEnded(const fs::path& live_file, bool must_be_gone) {
  os::InputFile file(live_file);
  std::string bytes;
  store::Header header{};
  if (!file.Size() || file.IsLocked() || !file.Append(bytes, sizeof header)) return false;
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version != store::kVersion) return false;
  // On an overlay file system, a process that closes all its descriptors loses its lock.
  if (must_be_gone && (kill(static_cast<pid_t>(header.pid), 0) == 0 || errno != ESRCH))
    return false;
  ends_->Stamp(live_file);
  return true;
}

void RunRecords::Fold() {
  if (!can_fold_) return;
  const std::vector<fs::path> files = List();
  if (files.size() < kFewestToFold) return;
  try {
    // A process that has both files is in the middle of its exit, and is left for later.
    std::vector<fs::path> ended;
    for (const fs::path& file : files) {
      if (file.extension() == ".json" ? !Exists(WithExtension(file, ".live"))
                                      : file.extension() == ".live" && FinishIfEnded(file, true) &&
                                            !Exists(WithExtension(file, ".json"))) {
        ended.push_back(file);
      }
    }
    if (ended.empty()) return;
    const Snapshot sum = LoadAll(ended, options_);
    (folded_ ? *folded_ : folded_.emplace()).Add(sum);
    for (const fs::path& file : ended) unlink(file.c_str());
  } catch (const Error&) {
    can_fold_ = false;  // The last reading meets the same file, and says what is wrong with it.
  }
}

Snapshot RunRecords::Read() {
  for (const fs::path& file : List()) {
    if (file.extension() == ".live") FinishIfEnded(file, false);
  }
  Snapshot rest = Load(path_, options_);
  if (!folded_) return rest;
  const Snapshot earlier = folded_->Build();
  folded_.emplace().Add(earlier);  // Building empties it, and Keep may still need it.
  SnapshotBuilder all;
  all.Add(earlier);
  all.Add(rest);
  return all.Build();
}

void RunRecords::Keep() {
  kept_ = true;
  if (!folded_) return;
  os::ReplaceFile(
      path_ / "ended.json", [&](std::ostream& out) { Save(folded_->Build(), out); }, 0600);
}

}  // namespace perftrack::tools
