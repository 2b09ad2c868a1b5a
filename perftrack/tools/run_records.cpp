#include "perftrack/tools/run_records.hpp"

#include <fmt/format.h>

#include <cstring>
#include <perftrack/error.hpp>

#include "perftrack/os/input_file.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/os/signals.hpp"
#include "perftrack/store/layout.hpp"
#include "perftrack/tools/load_inputs.hpp"

namespace perftrack::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kFewestToAbsorb = 64;
constexpr std::chrono::milliseconds kBetweenAbsorbing(200);
// Readings of a series are spaced at least this many times their own cost apart, so that they take
// at most a tenth of a core.
constexpr int kTimePerReading = 10;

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

RunRecords::RunRecords(Environment& environment, LoadOptions options,
                       std::optional<std::chrono::milliseconds> every)
    : options_(std::move(options)), path_(MakePrivateDirectory(environment.Get("TMPDIR"))) {
  const auto failing_writes = os::FailingWrites();
  // Where even this file does not look locked, nothing tells a running process from an ended one.
  can_absorb_ = spare_.Open(path_.c_str(), true) && os::InputFile(spare_.path()).IsLocked();
  environment.Set("PERFTRACK_OUT", path_);
  environment.Set(os::SpareFile::kVariable, fmt::format("{}:{}:{}", spare_descriptor(),
                                                        spare_.held().id().inode, path_.native()));
  ends_.emplace(path_);
  if (every) series_.emplace(*every);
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

std::chrono::milliseconds RunRecords::Elapsed() const {
  return std::chrono::round<std::chrono::milliseconds>(Clock::now() - start_);
}

void RunRecords::ProgramStarted() {
  start_ = Clock::now();
  next_absorbing_ = start_ + kBetweenAbsorbing;
  if (series_) next_reading_ = start_ + series_->period();
  ends_->Start();
}

void RunRecords::ReadNews() {
  for (const auto& [stem, added, was_reset] : watcher_.Read()) series_->Add(stem, added, was_reset);
}

RunRecords::Clock::time_point RunRecords::Tend() {
  if (Clock::now() >= next_reading_) {
    const std::chrono::milliseconds time = Elapsed();
    const std::uint64_t before_ns = os::Nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
    ReadNews();
    series_->Close(time);
    const std::chrono::nanoseconds cost(os::Nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - before_ns);
    const auto earliest =
        std::max<std::chrono::nanoseconds>(time + kTimePerReading * cost, Elapsed());
    next_reading_ = start_ + (earliest / series_->period() + 1) * series_->period();
  }
  if (Clock::now() >= next_absorbing_) {
    AbsorbEnded();
    next_absorbing_ = Clock::now() + kBetweenAbsorbing;
  }
  return std::min(next_absorbing_, next_reading_);
}

void RunRecords::AbsorbEnded() {
  if (!can_absorb_) return;
  const std::vector<fs::path> files = List();
  if (files.size() < kFewestToAbsorb) return;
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
    const Snapshot sum = LoadUnnamed(ended, options_);
    if (series_) {
      std::vector<std::string> stems;
      stems.reserve(ended.size());
      for (const fs::path& file : ended) {
        if (const auto news = watcher_.Read(file))
          series_->Add(news->stem, news->added, news->was_reset);
        watcher_.Forget(stems.emplace_back(file.stem()));
      }
      series_->Settle(stems, sum);
    } else {
      (absorbed_ ? *absorbed_ : absorbed_.emplace()).Add(sum);
    }
    for (const fs::path& file : ended) unlink(file.c_str());
  } catch (const Error&) {
    can_absorb_ = false;  // The last reading meets the same file, and says what is wrong with it.
  }
}

Snapshot RunRecords::Read() {
  const std::chrono::milliseconds ended_after = Elapsed();
  for (const fs::path& file : List()) {
    if (file.extension() == ".live") FinishIfEnded(file, false);
  }
  if (series_) ReadNews();
  const Snapshot rest = LoadUnnamed({&path_, 1}, options_);
  if (series_) {
    query::SeriesBuilder all = *series_;  // Keep may still need what was absorbed, on its own.
    all.SettleAll(rest);
    return NameFrames(all.Build(ended_after));
  }
  if (!absorbed_) return NameFrames(rest);
  const Snapshot earlier = absorbed_->Build();
  absorbed_.emplace().Add(earlier);  // Building empties it, and Keep may still need it.
  SnapshotBuilder all;
  all.Add(earlier);
  all.Add(rest);
  return NameFrames(all.Build());
}

void RunRecords::Keep() {
  kept_ = true;
  const Snapshot ended = series_     ? series_->Build(Elapsed())
                         : absorbed_ ? absorbed_->Build()
                                     : Snapshot();
  if (ended == Snapshot()) return;
  os::ReplaceFile(
      path_ / "ended.json", [&](std::ostream& out) { Save(ended, out); }, 0600);
}

}  // namespace perftrack::tools
