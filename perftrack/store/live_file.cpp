#include "perftrack/store/live_file.hpp"

#include <fmt/format.h>

#include <cstring>

#include "perftrack/os/process.hpp"
#include "perftrack/os/spare_file.hpp"
#include "perftrack/store/reader.hpp"

namespace perftrack::store {

bool IsLiveFile(std::string_view first_bytes) {
  return first_bytes.starts_with(store::kMagic.substr(0, store::kMagic.find('\n'))) ||
         first_bytes.starts_with(os::SpareFile::kMagic);
}

Snapshot ReadLiveFile(std::span<const std::string_view> chunks, bool running) {
  const std::string_view bytes = chunks.front();
  const auto require = [&](std::uint64_t size) {
    if (bytes.size() >= size) return;
    throw Error(fmt::format("the live file is cut short at byte {} of {}", bytes.size(), size));
  };
  require(sizeof(store::Header));
  if (!bytes.starts_with(store::kMagic)) throw Error("not a live file, or one that was edited");
  const auto& header = *reinterpret_cast<const store::Header*>(bytes.data());
  if (header.version != store::kVersion) {
    throw Error(fmt::format("the live file has version {}, but this perftrack reads version {}",
                            header.version, store::kVersion));
  }

  require(Load(header.size));

  // Another host's monotonic clock has another origin.
  const bool is_here =
      running && std::memcmp(header.host, os::HostName().data(), sizeof header.host) == 0;

  // A reset during the reading would leave a mix of what came before and after it.
  std::shared_ptr<detail::SnapshotData> data;
  for (int attempt = 0; attempt < 10; ++attempt) {
    const std::uint32_t resets = Load(header.resets, kAcquire);
    data = Read(View(chunks), {.end_ns = is_here ? os::Nanoseconds() : 0});
    if (Load(header.resets, kAcquire) == resets) break;
  }
  return Snapshot(std::move(data));
}

}  // namespace perftrack::store
