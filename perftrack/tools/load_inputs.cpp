#include "perftrack/tools/load_inputs.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <perftrack/error.hpp>
#include <set>

#include "perftrack/os/file.hpp"
#include "perftrack/os/spare_file.hpp"

namespace perftrack::tools {
namespace {

namespace fs = std::filesystem;

// Adds the regular files that are not drafts or hidden.
void AddFiles(const fs::path& directory, std::set<std::string>& paths) {
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error)) {
    // A file whose type cannot be told stays in: opening it will say what is wrong.
    std::error_code unknown;
    if (!entry->is_regular_file(unknown) && !unknown) continue;
    if (!entry->path().filename().native().starts_with('.')) paths.insert(entry->path());
  }
  if (error) os::ThrowFileError(directory, "cannot list", error.value());
}

bool IsJson(const std::string& path) {
  return boost::algorithm::iends_with(path, ".json", std::locale::classic());
}

// A full disk or a power cut can leave an empty snapshot. Nothing is lost if the live file is still
// there.
void SkipEmptySnapshots(std::set<std::string>& paths, Listing& listing) {
  std::vector<std::string> empty;
  for (const std::string& path : paths) {
    if (std::error_code unknown; IsJson(path) && fs::file_size(path, unknown) == 0) {
      empty.push_back(path);
    }
  }
  for (const std::string& path : empty) {
    paths.erase(path);
    if (paths.contains(fs::path(path).replace_extension(".live"))) continue;
    listing.losses.push_back("Counts are missing: " + path + " is empty.");
  }
}

void AddProcesses(const fs::path& directory, std::set<std::string>& paths, Listing& listing) {
  // A listing that overlaps a process's exit can miss both of its names. Its snapshot is then there
  // for the whole of the next one.
  AddFiles(directory, paths);
  const std::size_t before = listing.files.size();
  SkipEmptySnapshots(paths, listing);
  for (const std::string& path : paths) {
    if (IsJson(path)) {
      listing.files.push_back({path});
    } else if (path.ends_with(".live")) {
      std::string successor = fs::path(path).replace_extension(".json");
      if (!paths.contains(successor)) listing.files.push_back({path, std::move(successor)});
    } else if (path.ends_with(os::SpareFile::kExtension)) {
      listing.files.push_back({.path = path, .may_vanish = true});
    } else if (path.ends_with(".lost") &&
               !paths.contains(fs::path(path).replace_extension(".json"))) {
      ++listing.lost;
    }
  }
  if (listing.files.size() == before && listing.lost == 0 && !paths.empty()) {
    listing.warnings.push_back(os::AboutFile(directory, "none of its files is a *.json or *.live"));
  }
}

}  // namespace

Listing ListInputs(std::span<const fs::path> inputs, bool foreign) {
  if (std::count(inputs.begin(), inputs.end(), "-") > 1) {
    throw Error(os::AboutFile("-", "is named twice, but can be read only once"));
  }
  Listing listing;
  for (const fs::path& input : inputs) {
    if (std::error_code ignored; input == "-" || !fs::is_directory(input, ignored)) {
      listing.files.push_back({input});
      continue;
    }
    std::set<std::string> paths;
    AddFiles(input, paths);
    if (foreign) {
      for (const std::string& path : paths) listing.files.push_back({path});
    } else {
      AddProcesses(input, paths, listing);
    }
  }
  return listing;
}

}  // namespace perftrack::tools
