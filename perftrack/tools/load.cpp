#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <atomic>
#include <exception>
#include <list>
#include <map>
#include <mutex>
#include <perftrack/tools/load.hpp>

#include "perftrack/cxx/live_file.hpp"
#include "perftrack/import/json_parser.hpp"
#include "perftrack/import/live_reader.hpp"
#include "perftrack/import/readers.hpp"
#include "perftrack/import/workers.hpp"
#include "perftrack/os/file.hpp"
#include "perftrack/tools/load_inputs.hpp"

namespace perftrack {
namespace {

using importing::Source;
using os::AboutFile;

struct Reader {
  std::string_view name;
  bool (*read)(Source&);
  std::string_view absent{};  // Said of a file that holds nothing of the format.
};

constexpr std::array kImporters{
    Reader{"ocaml", importing::ImportOcaml, R"(is not an OCaml log: no line starts with "@@")"},
    Reader{"stats", importing::ImportStats, R"(has no "---- Performance Details ----" line)"},
    Reader{"lines", importing::ImportLines},
    Reader{"llvm", importing::ImportLlvm,
           R"(has neither a "Statistics Collected" banner nor LLVM's statistics as JSON)"},
};

bool ReadOwnFile(Source& source) {
  std::string& start = source.json.text();
  start.clear();
  source.file.Append(start, 4096);
  detail::IsLiveFile(start) ? importing::ReadLive(source) : importing::ReadSnapshot(source);
  return true;
}

Reader ChooseReader(const LoadOptions& options) {
  if (options.weighted && options.from != "lines") {
    throw Error("only the lines format can be weighted");
  }
  if (options.from.empty()) return {"", ReadOwnFile};
  for (const Reader& importer : kImporters) {
    if (importer.name == options.from) return importer;
  }
  throw Error(fmt::format("cannot import {}: the formats are {}", text::Excerpt(options.from),
                          fmt::join(ImportFormats(), ", ")));
}

// Reads files on several threads, and ends as if it had read them in order.
class Loader {
 public:
  Loader(std::span<const std::filesystem::path> inputs, const LoadOptions& options)
      : options_(options),
        reader_(ChooseReader(options)),
        listing_(tools::ListInputs(inputs, !options.from.empty())) {}

  Snapshot Run() {
    importing::RunWorkers(listing_.files.size(), [&] { Work(); });
    if (error_) std::rethrow_exception(error_);
    if (absent_ != 0 && absent_ == listing_.files.size()) {
      throw Error(AboutFile(listing_.files.front().path, reader_.absent));
    }
    importing::Sum& total = sums_.empty() ? sums_.emplace_back() : sums_.front();
    for (; sums_.size() > 1; sums_.pop_back()) total.Take(sums_.back());
    for (auto& [index, warning] : warnings_) listing_.warnings.push_back(std::move(warning));
    if (options_.warn) {
      for (const std::string& warning : listing_.warnings) options_.warn(warning);
    } else {
      total.Add(Origin{.notices = listing_.warnings});
    }
    total.Add(Origin{.notices = listing_.losses, .counts_missing = !listing_.losses.empty()});
    if (listing_.lost != 0) total.Add(importing::LostProcesses(listing_.lost, 0));
    return total.Finish();
  }

 private:
  struct Worker {
    importing::JsonParser json;
    importing::Sum sum;
  };

  // Files are started in order, so that an early error is soon known to be the first.
  void Work() {
    std::size_t index = next_++;
    if (index >= listing_.files.size()) return;
    Worker worker;
    for (; index < std::min<std::size_t>(listing_.files.size(), failed_); index = next_++) {
      Visit(index, worker);
    }
    const std::lock_guard lock(mutex_);
    sums_.push_back(std::move(worker.sum));
  }

  void Visit(std::size_t index, Worker& worker) {
    try {
      Read(index, listing_.files[index].path, listing_.files[index].successor, worker);
    } catch (const Error&) {
      const std::lock_guard lock(mutex_);
      if (index < failed_) {
        failed_ = index;
        error_ = std::current_exception();
      }
      return;
    }
    if (!options_.progress) return;
    const std::lock_guard lock(mutex_);
    options_.progress(++done_, listing_.files.size());
  }

  void Read(std::size_t index, const std::string& path, const std::string& successor,
            Worker& worker) {
    os::InputFile file(path);
    if (file.missing() && !successor.empty()) return Read(index, successor, "", worker);
    if (file.missing() && listing_.files[index].may_vanish) return;
    Source source{file, options_, worker.json, worker.sum};
    try {
      if (!reader_.read(source)) {
        ++absent_;
        const bool is_empty = file.Size() == 0;
        source.warnings.assign(is_empty ? 0 : 1, std::string(reader_.absent));
        source.losses.assign(is_empty ? 1 : 0, "is empty, so its counts are missing");
      }
    } catch (const Error& error) {
      throw Error(AboutFile(path, error.what()));
    }
    for (const std::string& loss : source.losses) {
      worker.sum.Add(Origin{.notices = {AboutFile(path, loss)}, .counts_missing = true});
    }
    const std::lock_guard lock(mutex_);
    for (const std::string& warning : source.warnings) {
      warnings_.emplace(index, AboutFile(path, warning));
    }
  }

  const LoadOptions& options_;
  const Reader reader_;
  tools::Listing listing_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> absent_ = 0;

  std::mutex mutex_;  // For writing any of the rest.
  std::atomic<std::size_t> failed_ = SIZE_MAX;
  std::exception_ptr error_;
  std::multimap<std::size_t, std::string> warnings_;
  std::list<importing::Sum> sums_;
  std::size_t done_ = 0;
};

}  // namespace

std::vector<std::string> ImportFormats() {
  std::vector<std::string> names;
  names.reserve(kImporters.size());
  for (const Reader& importer : kImporters) names.emplace_back(importer.name);
  return names;
}

Snapshot Load(const std::filesystem::path& input, const LoadOptions& options) {
  return LoadAll({&input, 1}, options);
}

Snapshot LoadAll(std::span<const std::filesystem::path> inputs, const LoadOptions& options) {
  return NameFrames(tools::LoadUnnamed(inputs, options));
}

Snapshot tools::LoadUnnamed(std::span<const std::filesystem::path> inputs,
                            const LoadOptions& options) {
  return Loader(inputs, options).Run();
}

}  // namespace perftrack
