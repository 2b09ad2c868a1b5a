#include "perftrack/tools/directory_watcher.hpp"

#include <utility>

#include "perftrack/query/remainder.hpp"
#include "perftrack/tools/load_inputs.hpp"

namespace perftrack::tools {
namespace {

namespace fs = std::filesystem;

std::uint64_t ResetsOf(const Snapshot& snapshot) {
  std::uint64_t resets = 0;
  for (const Process& process : snapshot.origin().processes) resets += process.resets;
  return resets;
}

}  // namespace

std::vector<DirectoryWatcher::News> DirectoryWatcher::Read() {
  notices_.clear();
  Listing listing;
  try {
    listing = ListInputs({&directory_, 1}, false);
  } catch (const Error& error) {
    notices_.emplace_back(error.what());
    return {};
  }
  std::vector<News> news;
  std::map<std::string, Known> earlier = std::exchange(known_, {});
  for (const auto& file : listing.files) {
    const std::string stem = fs::path(file.path).stem();
    known_[stem] = earlier[stem];
    // A process that is just ending has its snapshot in place before its live file goes.
    std::error_code unknown;
    const bool replaced =
        !file.successor.empty() && fs::file_size(file.successor, unknown) != 0 && !unknown;
    if (auto added = Read(replaced ? file.successor : file.path)) news.push_back(std::move(*added));
  }
  return news;
}

std::optional<DirectoryWatcher::News> DirectoryWatcher::Read(const fs::path& file) try {
  Known& known = known_[file.stem()];
  if (known.ended) return std::nullopt;
  const Snapshot now = LoadUnnamed({&file, 1}, {});
  const bool was_reset = ResetsOf(now) != ResetsOf(known.so_far);
  query::Remainder added(now);
  if (!was_reset) added.Take(known.so_far);
  notices_.insert(notices_.end(), now.origin().notices.begin(), now.origin().notices.end());
  known.ended = file.extension() == ".json";
  known.so_far = known.ended ? Snapshot() : now;
  return News{file.stem(), added.Rest(), was_reset};
} catch (const Error& error) {
  notices_.emplace_back(error.what());
  return std::nullopt;
}

}  // namespace perftrack::tools
