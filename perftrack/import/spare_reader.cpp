// A spare file: the stores of the processes that could not create a live file of their own.
#include <fmt/format.h>

#include <map>
#include <perftrack/error.hpp>
#include <system_error>

#include "perftrack/cxx/live_file.hpp"
#include "perftrack/import/live_reader.hpp"
#include "perftrack/os/spare_file.hpp"
#include "perftrack/store/layout.hpp"

namespace perftrack::importing {
namespace {

using os::SpareFile;

[[noreturn]] void FailInSpare(std::uint64_t at, std::string_view cause) {
  throw Error(fmt::format("corrupt spare file at byte {}: {}", at, cause));
}

// The chunks of each store, by the offset of its first extent.
std::map<std::uint64_t, std::vector<std::string_view>> FindStores(std::string_view bytes) {
  std::map<std::uint64_t, std::vector<std::string_view>> stores;
  for (std::size_t at = SpareFile::kSmallestPage; at < bytes.size();) {
    const auto& tag = *reinterpret_cast<const SpareFile::Tag*>(bytes.data() + at);
    // Its process has not yet written the tag, or died before it could.
    if (store::Load(tag.ready, store::kAcquire) != SpareFile::Tag::kReady) {
      at += SpareFile::kSmallestPage;
      continue;
    }
    const std::uint64_t size = store::Load(tag.size);
    const std::uint64_t first = store::Load(tag.first);
    if (size == 0 || size % SpareFile::kSmallestPage != 0 || size > bytes.size() - at) {
      FailInSpare(at, "an extent has a wrong size");
    }
    if (first > at) FailInSpare(at, "an extent comes before its store");
    if (first == at || stores.contains(first)) {
      stores[first].push_back(bytes.substr(at + sizeof tag, size - sizeof tag));
    }
    at += size;
  }
  return stores;
}

}  // namespace

Origin LostProcesses(std::uint64_t count, int cause) {
  return {.notices = {fmt::format(
              "Counts are missing: {} {} could not write to a file ({}).", count,
              count == 1 ? "process" : "processes",
              cause != 0 ? std::generic_category().message(cause) : "the disk may have been full")},
          .counts_missing = true};
}

std::vector<Snapshot> ReadSpareFile(std::string_view bytes, const os::InputFile& file) {
  const auto require = [&](std::uint64_t size) {
    if (bytes.size() >= size) return;
    throw Error(fmt::format("the spare file is cut short at byte {} of {}", bytes.size(), size));
  };
  require(SpareFile::kSmallestPage);
  const auto& head = *reinterpret_cast<const SpareFile::Head*>(bytes.data());
  if (head.version != SpareFile::kVersion) {
    throw Error(fmt::format("the spare file has version {}, but this perftrack reads version {}",
                            head.version, SpareFile::kVersion));
  }
  const std::uint64_t end = store::Load(head.end, store::kAcquire);
  if (end == 0 || end % SpareFile::kSmallestPage != 0) {
    FailInSpare(offsetof(SpareFile::Head, end), "its end is not that of a page");
  }
  require(end);

  std::vector<Snapshot> parts;
  for (const auto& [at, chunks] : FindStores(bytes.substr(0, end))) {
    try {
      parts.push_back(detail::ReadLiveFile(chunks, file.IsLocked(at)));
    } catch (const Error& error) {
      throw Error(
          fmt::format("in the store at byte {}: {}", at + sizeof(SpareFile::Tag), error.what()));
    }
  }
  if (const std::uint64_t lost = store::Load(head.lost); lost != 0) {
    SnapshotBuilder notice;
    notice.Add(LostProcesses(lost, static_cast<int>(store::Load(head.cause))));
    parts.push_back(notice.Build());
  }
  return parts;
}

}  // namespace perftrack::importing
