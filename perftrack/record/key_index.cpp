#include "perftrack/record/key_index.hpp"

#include <oneapi/tbb/concurrent_hash_map.h>

#include "perftrack/model/text_pool.hpp"
#include "perftrack/record/forever_allocator.hpp"
#include "perftrack/store/layout.hpp"

namespace perftrack::record::key_index {
namespace {

// The first cell of a key stands for it. Packed, a node of the map takes 32 bytes and not 48.
struct __attribute__((packed, aligned(4))) Key {
  const perftrack_cell* cell;
  std::uint32_t hash;
};

std::uint32_t ModuleAndKind(const perftrack_cell& cell) { return cell.tag >> 8; }

struct Compare {
  static std::size_t hash(const Key& key) { return key.hash; }
  static bool equal(const Key& a, const Key& b) {
    return a.hash == b.hash && ModuleAndKind(*a.cell) == ModuleAndKind(*b.cell) &&
           store::CategoryOf(*a.cell) == store::CategoryOf(*b.cell) &&
           store::KeyOf(*a.cell) == store::KeyOf(*b.cell);
  }
};

using Map = tbb::concurrent_hash_map<Key, std::uint32_t, Compare,
                                     ForeverAllocator<std::pair<const Key, std::uint32_t>>>;

constinit std::atomic<Map*> map = nullptr;
constinit std::atomic<std::uint32_t> key_count = 0;

bool HasRoom(std::uint64_t limit) { return key_count.load(std::memory_order_relaxed) < limit; }

std::uint32_t NextId() { return key_count.fetch_add(1, std::memory_order_relaxed); }

}  // namespace

std::optional<std::uint32_t> Admit(const perftrack_cell& cell, std::uint64_t limit) {
  const std::uint64_t hash = model::HashText(
      store::KeyOf(cell), model::HashText(store::CategoryOf(cell), ModuleAndKind(cell)));
  const Key key{&cell, static_cast<std::uint32_t>(hash)};
  try {
    if (!HasRoom(limit)) {
      Map::const_accessor entry;
      return Lasting(map).find(entry, key) ? std::optional(entry->second) : std::nullopt;
    }
    Map::accessor entry;
    if (Lasting(map).insert(entry, key)) entry->second = NextId();
    return entry->second;
  } catch (const std::bad_alloc&) {
    return AdmitUnindexed(limit);
  }
}

std::optional<std::uint32_t> AdmitUnindexed(std::uint64_t limit) {
  return HasRoom(limit) ? std::optional(NextId()) : std::nullopt;
}

void Forget() {
  map = nullptr;
  key_count = 0;
}

}  // namespace perftrack::record::key_index
