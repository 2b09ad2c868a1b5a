#include "perftrack/record/key_index.hpp"

#include <oneapi/tbb/concurrent_hash_map.h>

#include "perftrack/os/memory.hpp"
#include "perftrack/record/budget.hpp"
#include "perftrack/record/heavy_keys.hpp"
#include "perftrack/text/hash.hpp"

namespace perftrack::record::key_index {
namespace {

// The index only grows. TBB's own allocator calls dlopen, and the heap adds 16 bytes to each node.
template <class T>
struct Allocator {
  using value_type = T;

  Allocator() = default;
  template <class Other>
  Allocator(const Allocator<Other>&) {}

  T* allocate(std::size_t count) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer.
    const std::size_t size = count * sizeof(T);
    // TBB doubles its buckets. Without them it still works, only more slowly.
    const bool allowed = count == 1 || budget::Allows(size, Need::kConstant);
    void* memory = allowed ? os::AllocateForever(size) : nullptr;
    if (memory == nullptr) throw std::bad_alloc();
    budget::Spend(size);
    return static_cast<T*>(memory);
  }
  void deallocate(T*, std::size_t) {}

  friend bool operator==(Allocator, Allocator) { return true; }
};

// The first cell of a key stands for it. Packed, a node of the map takes 32 bytes and not 48.
struct __attribute__((packed, aligned(4))) Key {
  const store::Cell* cell;
  std::uint32_t hash;
};

struct Sought {
  const store::Name& name;
  std::uint32_t hash;
};

struct Compare {
  using is_transparent = void;

  static store::Name NameIn(const Key& key) { return NameOf(*key.cell); }
  static const store::Name& NameIn(const Sought& sought) { return sought.name; }
  static std::size_t hash(const auto& key) { return key.hash; }
  static bool equal(const auto& a, const auto& b) {
    return a.hash == b.hash && NameIn(a) == NameIn(b);
  }
};

using Map = tbb::concurrent_hash_map<Key, std::uint32_t, Compare,
                                     Allocator<std::pair<const Key, std::uint32_t>>>;

constinit std::atomic<Map*> shared_map = nullptr;
constinit std::atomic<std::uint32_t> key_count = 0;
constinit std::atomic<std::uint32_t> in_context_count = 0;

Map& TheMap() {
  Map* map = shared_map;
  if (map != nullptr) return *map;
  Map* fresh = new (Allocator<Map>().allocate(1)) Map;
  return shared_map.compare_exchange_strong(map, fresh) ? *fresh : *map;
}

}  // namespace

std::uint32_t HashOf(const store::Name& name) {
  const auto label = std::bit_cast<std::uint16_t>(name.label);
  return static_cast<std::uint32_t>(text::HashText(
      name.key, text::HashText(name.category, label + text::HashWord(name.context, 0))));
}

std::uint32_t Find(const store::Name& name) {
  Map::const_accessor entry;
  Map* map = shared_map;
  return map != nullptr && map->find(entry, Sought{name, HashOf(name)}) ? entry->second
                                                                        : store::kNoKey;
}

std::uint32_t Add(const store::Cell& cell) {
  const auto new_id = [&] {
    const std::uint32_t id = ++key_count;
    if (cell.name.has_context != 0) ++in_context_count;
    return id;
  };
  try {
    Map::accessor entry;
    TheMap().insert(entry, Key{&cell, HashOf(NameOf(cell))});
    // An insert that throws may leave its node in the map, with no id.
    if (entry->second == store::kNoKey) entry->second = new_id();
    return entry->second;
  } catch (const std::bad_alloc&) {
    // Snapshots go by the text, so a key may have two ids.
    return new_id();
  }
}

std::uint32_t Size(bool in_context) {
  const std::uint32_t split = in_context_count;
  return in_context ? split : key_count - split;
}

void Forget() {
  shared_map = nullptr;
  key_count = in_context_count = 0;
  heavy_keys::Forget();
}

}  // namespace perftrack::record::key_index
