#include "perftrack/store/live_file.hpp"

#include <fmt/format.h>

#include "perftrack/store/reader.hpp"

namespace perftrack::store {

bool IsLiveFile(std::string_view first_bytes) {
  return first_bytes.starts_with(store::kMagic.substr(0, store::kMagic.find('\n')));
}

Snapshot ReadLiveFile(std::string_view bytes) {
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

  // A reset during the reading would leave a mix of what came before and after it.
  std::shared_ptr<detail::SnapshotData> data;
  for (int attempt = 0; attempt < 10; ++attempt) {
    const std::uint32_t epoch = Load(header.epoch, std::memory_order_acquire);
    const store::View view({&bytes, 1});
    data = store::Read(view, store::Span::kSinceReset);
    if (Load(header.epoch, std::memory_order_acquire) == epoch) break;
  }
  if ((Load(header.flags) & store::kFileIncomplete) != 0) {
    model::AddTo(data->origin, {.notices = {"Some counts are missing: a live file could not grow, "
                                            "so its process kept later keys in memory."}});
  }
  return Snapshot(std::move(data));
}

}  // namespace perftrack::store
