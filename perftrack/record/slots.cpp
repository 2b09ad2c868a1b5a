#include "perftrack/record/slots.hpp"

#include <array>
#include <vector>

#include "perftrack/os/binary.hpp"
#include "perftrack/record/context.hpp"
#include "perftrack/record/keys.hpp"
#include "perftrack/record/lock.hpp"
#include "perftrack/record/paths.hpp"

namespace perftrack::record {
namespace {

using Row = std::span<const SpelledName>;

// Changed under Lock. They last through a fork, since sites remember their slots.
constinit std::atomic<std::uint32_t> slots_taken = 1;  // Always at the end of a row.
constinit std::array<const store::Fact*, kMostSlots> slot_names{};

bool Fits(const perftrack_site& site, std::size_t width) {
  return store::Load(site.slot) != UINT32_MAX || slots_taken + width <= kMostSlots;
}

// A threaded interpreter has the same indexed site in every handler. They all share one row.
std::uint32_t FindRow(Row row) {
  for (std::uint32_t first = 1; first + row.size() <= slots_taken; ++first) {
    const auto same = [](const SpelledName& wanted, const store::Fact* known) {
      return known != nullptr && NameOf(*known) == wanted.name();
    };
    if (slot_names[first] != nullptr && slot_names[first]->number == row.size() &&
        std::equal(row.begin(), row.end(), &slot_names[first], same)) {
      return first;
    }
  }
  return 0;
}

// Slots that hold a target, or that count a category which was not chosen, have no names.
void TakeSlots(perftrack_site& site, std::size_t width, Row row) {
  const Lock lock;
  if (store::Load(site.slot) != UINT32_MAX || !Fits(site, width)) return;
  std::uint32_t first = row.size() > 1 ? FindRow(row) : 0;
  if (first == 0) {
    first = slots_taken.fetch_add(width);
    for (std::uint32_t i = 0; i < row.size(); ++i) {
      const store::Fact* fact =
          storage::AddFact(store::Type::kSlotName, first + i, row[i].name(), 0);
      if (fact == nullptr) return;
      store::Store(slot_names[first + i], fact, store::kRelease);
    }
    // Only a row that is whole may be shared.
    if (!row.empty()) store::Store(slot_names[first]->number, width);
  }
  store::Store(site.slot, first, store::kRelease);
}

// Grows the shard's slots to cover all that are taken, and returns the site's first slot, or null.
std::uint64_t* Reach(Shard& shard, const perftrack_site& site) {
  const std::uint32_t slot = store::Load(site.slot, store::kAcquire);
  if (slot == UINT32_MAX) return nullptr;
  const std::uint32_t taken = slots_taken;
  if (shard.slots == nullptr || shard.slots->capacity < taken) {
    const std::size_t capacity = std::min(2 * taken + 16, kMostSlots);
    auto* larger =
        shard.Add<store::Slots>(store::Type::kSlots, store::kNoKey, capacity * 16, Need::kConstant,
                                [&](store::Slots& slots) { slots.capacity = capacity; });
    if (larger == nullptr) return nullptr;
    shard.slots = larger;
  }
  shard.slots->shared.size = taken;
  perftrack_v1_current.slots = &shard.slots->shared;
  return store::WordsAfter(*shard.slots) + slot;
}

perftrack_piece NameAt(const perftrack_names& names, const perftrack_piece& index) {
  if (index.value >= names.size) return index;
  const perftrack_piece name = names.name(names.array, index.value);
  return model::IsString(name) && name.value == 0 ? index : name;
}

perftrack_piece Number(std::size_t index) { return perftrack_word(index, PERFTRACK_UNSIGNED_); }

// Says whether the shard's slots now hold the site's row. `key_at(i)` gives the pieces of each key.
template <class KeyAt>
bool PrepareRow(perftrack_site& site, const perftrack_names& names, std::size_t width,
                KeyAt key_at) {
  if (site.route != PERFTRACK_INDEXED_ || !Fits(site, width) || context::IsWanted() ||
      !os::IsStatic(names.array))
    return false;
  return OnSlowPath([&](Shard& shard) -> void* {
           if (store::Load(site.slot) == UINT32_MAX) {
             Register(site, key_at(0), 0);
             std::vector<SpelledName> row;
             for (std::size_t i = 0; i < width && IsChosen(key_at(0)[0]); ++i)
               row.emplace_back(site, key_at(i));
             TakeSlots(site, width, row);
           }
           return Reach(shard, site);
         }) != nullptr;
}

}  // namespace

bool CountInSlot(Shard& shard, perftrack_site& site, const SpelledName& name) {
  TakeSlots(site, 1, {&name, name.chosen() ? 1U : 0U});
  std::uint64_t* count = Reach(shard, site);
  perftrack_add_event(count);
  return count != nullptr;
}

bool HasSlot(Shard& shard, perftrack_site& site) {
  TakeSlots(site, 1, {});
  return Reach(shard, site) != nullptr;
}

void* FillSlot(Shard& shard, const perftrack_site& site, void* target) {
  store::Store(*Reach(shard, site), reinterpret_cast<std::uintptr_t>(target));
  return target;
}

const store::Fact* NameOfSlot(std::uint32_t slot) {
  return store::Load(slot_names[slot], store::kAcquire);
}

}  // namespace perftrack::record

void perftrack_v1_count_indexed(perftrack_site* site, perftrack_piece category,
                                perftrack_piece index, const perftrack_names* names) noexcept {
  using namespace perftrack;
  using namespace perftrack::record;
  const auto key_at = [&](size_t i) { return std::array{category, NameAt(*names, Number(i))}; };
  if (index.value < names->size && PrepareRow(*site, *names, names->size, key_at) &&
      perftrack_try_indexed(site, site->kind, index.value, names->size) != 0) {
    return;
  }
  const std::array key{category, NameAt(*names, index)};
  void* target = perftrack_v1_find(site, key.data(), key.size(), 0);
  if (site->kind == PERFTRACK_EVENT_) return perftrack_add_event(target);
  if (target == nullptr) return;
  Shard& shard = Shard::Current();
  CountCall(NodeOfSteps(shard, BodyAt(target)));
  store::Store(store::Load(shard.thread.shared.mark)->step,
               reinterpret_cast<uintptr_t>(&BodyAt(target)), store::kRelease);
}

void perftrack_v1_count_pair(perftrack_site* site, perftrack_piece category, perftrack_piece first,
                             perftrack_piece second, const perftrack_names* names) noexcept {
  using namespace perftrack::record;
  const auto key_of = [&](const perftrack_piece& a, const perftrack_piece& b) {
    return std::array{category, NameAt(*names, a), perftrack_word(' ', PERFTRACK_BYTE_),
                      NameAt(*names, b)};
  };
  const size_t size = names->size;
  const auto key_at = [&](size_t i) { return key_of(Number(i / size), Number(i % size)); };
  if (first.value < size && second.value < size && PrepareRow(*site, *names, size * size, key_at) &&
      perftrack_try_pair(site, first.value, second.value, size) != 0) {
    return;
  }
  const auto key = key_of(first, second);
  perftrack_add_event(perftrack_v1_find(site, key.data(), key.size(), 0));
}
