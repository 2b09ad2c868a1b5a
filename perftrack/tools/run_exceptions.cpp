#include "perftrack/tools/run_exceptions.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <sys/stat.h>

#include <cstring>
#include <set>

#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/os/file.hpp"
#include "perftrack/os/input_file.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/preload/names.hpp"
#include "perftrack/text/escape.hpp"

namespace perftrack::tools {
namespace {

namespace fs = std::filesystem;

fs::path FindCounter() {
  Dl_info self{};
  dladdr(reinterpret_cast<const void*>(&FindCounter), &self);
  const fs::path library = fs::path(self.dli_fname).parent_path() / "perftrack" / preload::kLibrary;
  std::error_code error;
  fs::path found = fs::canonical(library, error);
  if (error) os::ThrowFileError(library, "cannot find", error.value());
  return found;
}

template <class T>
std::optional<T> ReadAt(std::string_view bytes, std::size_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(T)) return std::nullopt;
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

// Why a preloaded library would not see the throws of this executable; empty if it would.
std::string_view ObstacleInImage(std::string_view bytes) {
  const auto header = ReadAt<ElfW(Ehdr)>(bytes, 0);
  if (!header || !bytes.starts_with(ELFMAG)) return "";
  if (header->e_ident[EI_CLASS] != (sizeof(void*) == 8 ? ELFCLASS64 : ELFCLASS32)) {
    return "is built for another architecture";
  }
  bool has_loader = false;
  bool has_runtime = false;
  for (std::size_t i = 0; i < header->e_phnum; ++i) {
    const auto segment = ReadAt<ElfW(Phdr)>(bytes, header->e_phoff + i * sizeof(ElfW(Phdr)));
    if (!segment || segment->p_offset > bytes.size()) return "";
    has_loader = has_loader || segment->p_type == PT_INTERP;
    if (segment->p_type != PT_LOAD) continue;
    // What GNU's and LLVM's runtimes say of an uncaught exception, which stripping leaves in.
    const std::string_view loaded = bytes.substr(segment->p_offset, segment->p_filesz);
    for (const std::string_view mark :
         {"terminate called after throwing an instance of", "%s exception of type %s"}) {
      has_runtime =
          has_runtime || memmem(loaded.data(), loaded.size(), mark.data(), mark.size()) != nullptr;
    }
  }
  return !has_loader ? "is linked statically" : has_runtime ? "has a static C++ runtime" : "";
}

std::string_view Obstacle(const fs::path& program) {
  struct stat file {};
  if (stat(program.c_str(), &file) != 0) return "";
  if (((file.st_mode & S_ISUID) != 0 && file.st_uid != getuid()) ||
      ((file.st_mode & S_ISGID) != 0 && file.st_gid != getgid())) {
    return "is set-user-ID or set-group-ID";
  }
  const os::InputFile image(program);
  const std::size_t size = image.Size().value_or(0);
  return size == 0 ? "" : ObstacleInImage({image.Map(size).get(), size});
}

bool IsFromCounter(const Record& record, Kind kind) {
  return record.kind == kind && record.module == preload::kLibrary;
}

// The record of the throws that these times belong to. A throw and its catch may be in different
// intervals, and the times then go to a neighbour with the same key.
Record* ThrowsOf(std::span<Record> records, Record times) {
  times.kind = Kind::kEvent;
  const auto next = std::partition_point(records.begin(), records.end(), [&](const Record& record) {
    return model::Identity(record) < model::Identity(times);
  });
  const auto has_key = [&](auto record) {
    return IsFromCounter(*record, Kind::kEvent) && record->key == times.key;
  };
  if (next != records.end() && model::Identity(*next) == model::Identity(times)) return &*next;
  if (next != records.begin() && has_key(next - 1)) return &next[-1];
  return next != records.end() && has_key(next) ? &*next : nullptr;
}

// Gives each of the library's events the time that `measured` has for it.
Price SetMeasuredCosts(std::span<Record> records, const Snapshot& measured) {
  for (Record& event : records) {
    if (IsFromCounter(event, Kind::kEvent)) event.cost_fs = 0;
  }
  for (const Record& times : measured) {
    if (Record* throws = ThrowsOf(records, times))
      throws->cost_fs += times.measures->values.sum() * 1'000'000;
  }
  Price price{"Exceptions", CostSource::kInPlace, os::HostName().data(), UINT64_MAX, 0};
  for (const Record& times : measured.By({})) {
    const auto each = static_cast<std::uint64_t>(std::min<Int128>(
        times.measures->values.sum() * 1'000'000 / std::max<std::uint64_t>(times.count, 1),
        UINT64_MAX));
    price.lowest_fs = std::min(price.lowest_fs, each);
    price.highest_fs = std::max(price.highest_fs, each);
  }
  price.lowest_fs = std::min(price.lowest_fs, price.highest_fs);
  return price;
}

}  // namespace

void PreloadCounter(const fs::path& directory, Environment& environment) {
  const fs::path library = FindCounter();
  if (library.native().find_first_of(":;") != std::string::npos) {
    throw Error(fmt::format("{}: cannot preload from a path with a colon or a semicolon",
                            text::Escape(library.native())));
  }
  // A space would split the path in LD_PRELOAD, but not in LD_LIBRARY_PATH.
  const bool has_space = library.native().find(' ') != std::string::npos;
  if (has_space) environment.Append("LD_LIBRARY_PATH", library.parent_path());
  environment.Append("LD_PRELOAD", has_space ? library.filename() : library);
  // ASan wants to be loaded first, lest another library replace malloc. This one does not.
  environment.Append("ASAN_OPTIONS", "verify_asan_link_order=0");

  const fs::path programs = directory / preload::kProgramsFolder;
  if (mkdir(programs.c_str(), 0700) != 0) os::ThrowFileError(programs, "cannot create", errno);
}

std::vector<std::string> FindUnseenThrows(const fs::path& directory, const fs::path& program) {
  std::error_code gone;
  std::set<fs::path> programs{fs::canonical(program, gone)};
  for (const fs::path& link : fs::directory_iterator(directory / preload::kProgramsFolder, gone)) {
    programs.insert(fs::canonical(link, gone));
  }
  std::vector<std::string> sentences;
  for (const fs::path& path : programs) {
    const std::string_view obstacle = Obstacle(path);
    if (obstacle.empty()) continue;
    sentences.push_back(
        fmt::format("The throws of {} cannot be seen: it {}.", path.native(), obstacle));
  }
  return sentences;
}

Snapshot SetNotedExceptionsApart(const Snapshot& snapshot) {
  const auto events = snapshot.records(Categories::Exceptions, Kind::kEvent);
  const auto is_noted = [](const Record& record) {
    return record.category == "Exceptions" && record.kind == Kind::kEvent &&
           record.module != preload::kLibrary;
  };
  if (std::all_of(events.begin(), events.end(), is_noted) ||
      std::none_of(events.begin(), events.end(), is_noted)) {
    return snapshot;
  }
  SnapshotBuilder result;
  result.Add(snapshot.Select(std::not_fn(is_noted)));
  for (Record event : events) {
    if (!is_noted(event)) continue;
    event.category = "Exceptions.noted";
    event.cost_fs = 0;
    result.Add(event);
  }
  result.Add(Origin{.notices = {"The exceptions that the program noted itself are under "
                                "Exceptions.noted, so that no throw counts twice."}});
  return result.Build();
}

Snapshot PriceThrows(const Snapshot& snapshot) {
  const auto is_time = [](const Record& record) { return IsFromCounter(record, Kind::kValue); };
  if (std::none_of(snapshot.begin(), snapshot.end(), is_time)) return snapshot;
  return model::Edited(snapshot, [&](detail::SnapshotData& data) {
    std::erase_if(data.records, is_time);

    std::vector<Price>& prices = data.origin.prices;
    const auto is_of_throws = [](const Price& price) { return price.category == "Exceptions"; };
    const bool user_gave_one = std::any_of(prices.begin(), prices.end(), [&](const Price& price) {
      return is_of_throws(price) && price.source == CostSource::kSet;
    });
    if (!user_gave_one) {
      std::erase_if(prices, is_of_throws);
      const auto place = std::partition_point(prices.begin(), prices.end(), [](const Price& price) {
        return price.category < "Exceptions";
      });
      prices.insert(place, SetMeasuredCosts(data.records, snapshot.Select(is_time)));
    }
  });
}

}  // namespace perftrack::tools
