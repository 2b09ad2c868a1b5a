// Gives constant and indexed call sites their places in the arrays of counters.
#include <perftrack/detail/counters.h>

#include <algorithm>
#include <array>

#include "perftrack/os/memory.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/record/resolve.hpp"
#include "perftrack/record/storage.hpp"

namespace perftrack::record {
namespace {

using Pieces = std::span<const perftrack_piece>;

// As many as one record holds. Sites that come later go by the hash table.
constexpr std::uint32_t kMostPlaces = 32'000;

// Always at the end of a row, so a limit that passes a site's first place passes them all.
constinit std::atomic<std::uint32_t> places_taken = 0;

// The site's first place. `key(index, name)` calls `name` with the pieces of that place's key.
template <class Key>
std::uint32_t PlaceOf(const Entry& entry, std::uint32_t& site, perftrack_module& module,
                      std::size_t width, Key key) {
  std::uint32_t place = store::Load(site, std::memory_order_acquire);
  if (place != PERFTRACK_NO_PLACE_) return place;
  std::uint32_t first = places_taken;
  do {
    if (first + width > kMostPlaces) return place;
  } while (!places_taken.compare_exchange_weak(first, first + static_cast<std::uint32_t>(width)));

  const std::string_view module_name = ModuleName(TagOf(module) >> store::kModuleShift);
  bool named = true;
  for (std::uint32_t i = 0; i < width; ++i) {
    key(i, [&](Pieces pieces) {
      Shard& shard = *entry.shard();
      named &= storage::NamePlace(first + i, module_name,
                                  shard.category_text.Spell(pieces.first(1), false),
                                  shard.key_text.Spell(pieces.subspan(1), entry.MayDemangle()));
    });
  }
  // If another thread has got there first, these places stay empty.
  return named && std::atomic_ref(site).compare_exchange_strong(place, first) ? first : place;
}

// Counts in the entry's shard, after making its array reach every place that is taken.
bool Count(const Entry& entry, std::uint32_t place, std::size_t index) {
  if (place == PERFTRACK_NO_PLACE_) return false;
  Shard& shard = *entry.shard();
  const std::uint32_t taken = places_taken;
  if (shard.counters == nullptr || shard.counters->size < taken) {
    const std::uint32_t size = std::min(2 * taken + 16, kMostPlaces);
    auto* larger =
        shard.Reserve<store::Counters>(store::Type::kCounters, 0, size * 2 * sizeof(std::uint64_t));
    if (larger == nullptr) return false;
    larger->size = size;
    shard.Publish(larger->record);
    shard.counters = larger;
  }
  shard.counters->shared.limit = taken;
  std::atomic_signal_fence(std::memory_order_release);
  if (entry.depth() == 0) perftrack_current.counters = &shard.counters->shared;
  PERFTRACK_ADD_(store::CountsOf(*shard.counters)[place + index], 1);
  return true;
}

// A threaded interpreter has the same indexed site in every handler. Those of one unit share a row.
// The list hangs on the unit, since an address means the same only for as long as that is loaded.
struct SharedRow {
  const void* names;
  std::size_t size;
  std::string_view category;
  std::uint32_t place;
  void* next;
};

std::uint32_t* SharedPlace(perftrack_module& module, const perftrack_row& row) {
  const std::string_view category(row.category.data, row.category.word);
  void* first = store::Load(module.rows, std::memory_order_acquire);
  for (auto* known = static_cast<SharedRow*>(first); known != nullptr;
       known = static_cast<SharedRow*>(known->next)) {
    if (known->names == row.names && known->size == row.size && known->category == category)
      return &known->place;
  }
  void* memory = os::AllocateForever(sizeof(SharedRow) + category.size());
  if (memory == nullptr) return nullptr;
  char* copy = static_cast<char*>(memory) + sizeof(SharedRow);
  auto* added = new (memory) SharedRow{row.names,
                                       row.size,
                                       {copy, category.copy(copy, category.size())},
                                       PERFTRACK_NO_PLACE_,
                                       first};
  while (!std::atomic_ref(module.rows).compare_exchange_weak(added->next, memory)) continue;
  return &added->place;
}

std::array<perftrack_piece, 2> KeyAt(const perftrack_row& row, const perftrack_piece& index) {
  const perftrack_piece name =
      index.word < row.size ? row.name(row.names, index.word) : perftrack_piece{};
  return {row.category, perftrack_has_bytes(&name) != 0 && name.data == nullptr ? index : name};
}

}  // namespace
}  // namespace perftrack::record

using namespace perftrack::record;

void perftrack_count_constant(uint32_t* site, perftrack_module* module,
                              const perftrack_piece* pieces, size_t count) noexcept {
  const Entry entry;
  if (entry.shard() == nullptr) return;
  const Pieces key(pieces, count);
  if (!Count(entry, PlaceOf(entry, *site, *module, 1, [&](size_t, auto name) { name(key); }), 0)) {
    perftrack_add_event(ResolveConstant(entry, *module, PERFTRACK_EVENT_, key));
  }
}

void perftrack_count_indexed(uint32_t* site, intptr_t cache, perftrack_module* module,
                             const perftrack_row* row, perftrack_piece index) noexcept {
  const auto key = KeyAt(*row, index);
  if (site == nullptr || index.word >= row->size || !perftrack::os::IsStatic(row->names)) {
    return perftrack_add_event(perftrack_resolve(module, PERFTRACK_EVENT_, key.data(), key.size()));
  }
  const Entry entry;
  if (entry.shard() == nullptr) return;
  uint32_t* shared = SharedPlace(*module, *row);
  const uint32_t place = PlaceOf(entry, shared != nullptr ? *shared : *site, *module, row->size,
                                 [&](size_t at, auto name) {
                                   name(KeyAt(*row, {nullptr, at, PERFTRACK_PIECE_UNSIGNED_}));
                                 });
  if (place != PERFTRACK_NO_PLACE_)
    perftrack::store::Store(*site, place, std::memory_order_release);
  if (!Count(entry, place, index.word)) {
    perftrack_add_event(ResolveConstant(entry, *module, PERFTRACK_EVENT_, key));
  } else if (cache < 0) {
    entry.FillRowCache(cache, perftrack::store::CountsOf(*entry.shard()->counters) + place);
  }
}
