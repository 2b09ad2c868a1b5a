#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <array>
#include <atomic>
#include <exception>
#include <map>
#include <mutex>
#include <perftrack/tools/load.hpp>

#include "perftrack/format/json_parser.hpp"
#include "perftrack/format/readers.hpp"
#include "perftrack/os/file.hpp"
#include "perftrack/store/live_file.hpp"
#include "perftrack/tools/load_inputs.hpp"

namespace perftrack {
namespace {

using format::Reading;
using os::AboutFile;

struct Reader {
  std::string_view name;
  bool (*read)(Reading&);
  std::string_view absent{};  // Said of a file that holds nothing of the format.
};

constexpr std::array kImporters{
    Reader{"ocaml", format::ImportOcaml, R"(is not an OCaml log: no line starts with "@@")"},
    Reader{"stats", format::ImportStats, R"(has no "---- Performance Details ----" line)"},
    Reader{"lines", format::ImportLines},
    Reader{"llvm", format::ImportLlvm, "is empty"},
};

bool ReadOwnFile(Reading& reading) {
  std::string& start = reading.json.text();
  start.clear();
  reading.file.Append(start, 4096);
  detail::IsLiveFile(start) ? format::ReadLive(reading) : format::ReadSnapshot(reading);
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
    // Files are started in order, so that an early error is soon known to be the first.
    std::atomic<std::size_t> next = 0;
    tbb::parallel_for(std::size_t{0}, listing_.files.size(), [&](std::size_t) { Visit(next++); });
    if (error_) std::rethrow_exception(error_);
    if (absent_ != 0 && absent_ == listing_.files.size()) {
      throw Error(AboutFile(listing_.files.front().path, reader_.absent));
    }
    Worker& first = workers_.empty() ? workers_.local() : *workers_.begin();
    for (Worker& worker : workers_) {
      worker.json.reset();
      if (&worker != &first) first.sum.Take(worker.sum);
    }
    for (auto& [index, warning] : warnings_) listing_.warnings.push_back(std::move(warning));
    if (options_.warn) {
      for (const std::string& warning : listing_.warnings) options_.warn(warning);
    } else {
      first.sum.Add(Origin{.notices = listing_.warnings});
    }
    return first.sum.Finish();
  }

 private:
  struct Worker {
    std::unique_ptr<format::JsonParser> json = std::make_unique<format::JsonParser>();
    format::Sum sum;
  };

  void Visit(std::size_t index) {
    if (index > failed_) return;
    try {
      Read(index, listing_.files[index].path, listing_.files[index].successor);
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

  void Read(std::size_t index, const std::string& path, const std::string& successor) {
    os::InputFile file(path);
    if (file.missing() && !successor.empty()) return Read(index, successor, "");
    Worker& worker = workers_.local();
    Reading reading{file, options_, *worker.json, worker.sum};
    try {
      if (!reader_.read(reading)) {
        ++absent_;
        reading.warnings.assign(1, std::string(reader_.absent));
      }
    } catch (const Error& error) {
      throw Error(AboutFile(path, error.what()));
    }
    const std::lock_guard lock(mutex_);
    for (const std::string& warning : reading.warnings) {
      warnings_.emplace(index, AboutFile(path, warning));
    }
  }

  const LoadOptions& options_;
  const Reader reader_;
  tools::Listing listing_;
  tbb::enumerable_thread_specific<Worker> workers_;
  std::atomic<std::size_t> absent_ = 0;

  std::mutex mutex_;  // For writing any of the rest.
  std::atomic<std::size_t> failed_ = SIZE_MAX;
  std::exception_ptr error_;
  std::multimap<std::size_t, std::string> warnings_;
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
  return Loader(inputs, options).Run();
}

}  // namespace perftrack
