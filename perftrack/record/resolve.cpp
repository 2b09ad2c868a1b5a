// The slow side of a look-up: a key that this thread has not given in these pieces before.
#include "perftrack/record/resolve.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/record/key_index.hpp"
#include "perftrack/record/settings.hpp"
#include "perftrack/record/storage.hpp"

namespace perftrack::record {
namespace {

using Pieces = std::span<const perftrack_piece>;
using model::kLongestKey;
using store::Type;

// Keys past the limit may make this many more, for the "(other)" of their categories.
constexpr std::uint64_t kOtherKeys = 100'000;
constexpr std::uint64_t kNoLimit = UINT32_MAX;
constexpr unsigned kActivityKind = 0xfe;

constinit std::atomic<std::uint32_t> slots_taken = PERFTRACK_NO_SLOT_ + 1;

struct Name {
  std::string_view category;
  std::string_view key;

  std::array<perftrack_piece, 2> AsPieces() const {
    return {{{category.data(), category.size(), PERFTRACK_PIECE_TEXT_},
             {key.data(), key.size(), PERFTRACK_PIECE_TEXT_}}};
  }
};

bool IsText(Pieces pieces) {
  return std::all_of(pieces.begin(), pieces.end(), [](const perftrack_piece& piece) {
    return piece.type == PERFTRACK_PIECE_TEXT_;
  });
}

// Whether a cell can hold the pieces as its signature.
bool IsShort(Pieces pieces) {
  return pieces[0].word <= kLongestKey &&
         SignatureSize(pieces.subspan(1)) <= kLongestKey + 2 * (pieces.size() - 1);
}

// Finds or makes the cells of one module and kind in an entry's shard. Null means no.
class Resolver {
 public:
  Resolver(const Entry& entry, std::uint32_t module_tag, unsigned kind)
      : entry_(entry), shard_(*entry.shard()), module_tag_(module_tag), kind_(kind) {}

  perftrack_cell* Find(Pieces pieces) const { return shard_.Find(Tag(pieces), pieces); }

  // The pieces are not in the shard. Past `limit` keys, it gives the category's "(other)".
  perftrack_cell* Add(Pieces pieces, std::uint64_t limit) {
    const Name name{shard_.category_text.Spell(pieces.first(1), false),
                    shard_.key_text.Spell(pieces.subspan(1), entry_.MayDemangle())};
    if (perftrack_cell* cell = AddNamed(pieces, name, limit)) return cell;
    storage::Flag(store::kKeyLimitMet);
    const std::uint64_t more = GetSettings().max_keys + kOtherKeys;
    perftrack_cell* other = ByName({name.category, model::kOtherKey}, more);
    if (other == nullptr) other = ByName({model::kOtherKey, model::kOtherKey}, kNoLimit);
    if (other == nullptr) storage::Flag(store::kEventsDropped);
    return other;
  }

 private:
  std::uint32_t Tag(Pieces pieces) const {
    return perftrack_tag(module_tag_, kind_, pieces.size());
  }

  perftrack_cell* AddNamed(Pieces pieces, const Name& name, std::uint64_t limit) {
    if (!IsShort(pieces)) return ByName(name, limit);
    if (kind_ == PERFTRACK_EVENT_ || (pieces.size() == 2 && IsText(pieces))) {
      return NewKey(pieces, name, limit);
    }
    // The figures of a scope or a value are kept once, however its key was put together.
    perftrack_cell* named = ByName(name, limit);
    if (named != nullptr) shard_.AddPrivate(Tag(pieces), pieces, named->by_kind.body);
    return named;
  }

  perftrack_cell* ByName(const Name& name, std::uint64_t limit) {
    const auto pieces = name.AsPieces();
    perftrack_cell* cell = Find(pieces);
    return cell != nullptr ? cell : NewKey(pieces, name, limit);
  }

  perftrack_cell* NewKey(Pieces pieces, const Name& name, std::uint64_t limit) {
    if (!shard_.MakeRoom() || !NameModule()) return nullptr;
    const std::size_t text_size = name.category.size() + name.key.size();
    const bool is_text = IsText(pieces);
    auto* cell = shard_.Reserve<perftrack_cell>(Type::kCell, 0,
                                                SignatureSize(pieces) + (is_text ? 0 : text_size));
    if (cell == nullptr) return nullptr;
    char* text = Sign(*cell, Tag(pieces), pieces);
    if (is_text) {
      text -= text_size;
    } else {
      std::copy(name.key.begin(), name.key.end(),
                std::copy(name.category.begin(), name.category.end(), text));
    }
    cell->text_at = static_cast<std::uint16_t>(text - reinterpret_cast<char*>(cell));
    cell->category_size = static_cast<std::uint16_t>(name.category.size());
    cell->key_size = static_cast<std::uint16_t>(name.key.size());

    const auto id =
        entry_.depth() == 0 ? key_index::Admit(*cell, limit) : key_index::AdmitUnindexed(limit);
    if (!id) {
      std::memset(cell, 0, std::size_t{cell->record.words} * 8);
      return nullptr;
    }
    cell->record.key = *id;
    shard_.Publish(cell->record);
    if (kind_ != PERFTRACK_EVENT_ && (cell->by_kind.body = NewBody(*cell)) == nullptr)
      return nullptr;
    shard_.Insert(*cell);
    return cell;
  }

  bool NameModule() {
    const std::uint32_t id = module_tag_ >> store::kModuleShift;
    if (shard_.named_modules[id]) return true;
    const std::string_view name = ModuleName(id);
    auto* module = shard_.Reserve<store::Module>(Type::kModule, id, name.size());
    if (module == nullptr) return false;
    module->name_size = name.copy(reinterpret_cast<char*>(module + 1), name.size());
    shard_.Publish(module->record);
    shard_.named_modules[id] = true;
    return true;
  }

  template <class Body>
  Body* New(Type type, const perftrack_cell& cell) {
    auto* body = shard_.Reserve<Body>(type, cell.record.key);
    if (body != nullptr) shard_.Publish(*reinterpret_cast<perftrack_record*>(body));
    return body;
  }

  void* NewBody(const perftrack_cell& cell) {
    if (kind_ == PERFTRACK_VALUE_) return New<perftrack_values>(Type::kValues, cell);
    if (kind_ == PERFTRACK_SAMPLED_) return New<store::Sampler>(Type::kSampler, cell);

    // A call is recursive whichever module made the outer one, so this cell belongs to none.
    const auto pieces = Name{store::CategoryOf(cell), store::KeyOf(cell)}.AsPieces();
    const std::uint32_t tag = perftrack_tag(0, kActivityKind, pieces.size());
    perftrack_cell* activity = shard_.Find(tag, pieces);
    if (activity == nullptr) activity = shard_.AddPrivate(tag, pieces, nullptr);
    auto* timer = activity != nullptr ? New<store::Timer>(Type::kTimer, cell) : nullptr;
    if (timer == nullptr) return nullptr;
    timer->active = &activity->by_kind.body;
    timer->cell = &cell;
    return timer;
  }

  const Entry& entry_;
  Shard& shard_;
  const std::uint32_t module_tag_;
  const unsigned kind_;
};

void* Resolve(const Entry& entry, std::uint32_t module_tag, unsigned kind, Pieces pieces,
              std::uint64_t limit) {
  if (entry.shard() == nullptr) return nullptr;
  Resolver resolver(entry, module_tag, kind);
  perftrack_cell* cell = resolver.Find(pieces);
  if (cell == nullptr) cell = resolver.Add(pieces, limit);
  return cell != nullptr ? perftrack_target_of(cell, kind) : nullptr;
}

[[gnu::noinline]] void* ResolveMiss(perftrack_module& module, unsigned kind, Pieces pieces) {
  const Entry entry;
  const Settings& settings = GetSettings();
  return Resolve(entry, TagOf(module), kind, pieces, settings.max_keys);
}

std::uint32_t SlotOf(std::uint32_t& site) {
  std::uint32_t slot = store::Load(site);
  if (slot != PERFTRACK_NO_SLOT_ || slots_taken >= PERFTRACK_SLOTS_) return slot;
  const std::uint32_t fresh = slots_taken++;
  return fresh < PERFTRACK_SLOTS_ && std::atomic_ref(site).compare_exchange_strong(slot, fresh)
             ? fresh
             : slot;
}

}  // namespace

void* ResolveConstant(const Entry& entry, perftrack_module& module, unsigned kind, Pieces pieces) {
  return Resolve(entry, TagOf(module), kind, pieces, kNoLimit);
}

void* ResolveLike(const Entry& entry, const perftrack_cell& cell) {
  const auto pieces = Name{store::CategoryOf(cell), store::KeyOf(cell)}.AsPieces();
  return Resolve(entry, store::ModuleOf(cell) << store::kModuleShift, store::KindOf(cell), pieces,
                 kNoLimit);
}

}  // namespace perftrack::record

using namespace perftrack;
using namespace perftrack::record;

void* perftrack_resolve(perftrack_module* module, unsigned kind, const perftrack_piece* pieces,
                        size_t count) noexcept {
  const uint32_t tag = perftrack_tag(store::Load(module->tag), kind, count);
  perftrack_cell* cell = count == 2 ? Shard::Current().Find(tag, {pieces, 2})
                                    : Shard::Current().Find(tag, {pieces, count});
  return cell != nullptr ? perftrack_target_of(cell, kind)
                         : ResolveMiss(*module, kind, {pieces, count});
}

void* perftrack_resolve_site(uint32_t* site, perftrack_module* module, unsigned kind,
                             const perftrack_piece* pieces, size_t count) noexcept {
  const Entry entry;
  void* target = ResolveConstant(entry, *module, kind, {pieces, count});
  // A site that comes too late for a slot goes on by the hash table.
  const uint32_t slot = SlotOf(*site);
  if (target != nullptr && slot != PERFTRACK_NO_SLOT_) entry.shard()->thread.slots[slot] = target;
  return target;
}

void perftrack_add_excess(perftrack_cell* cell, uint64_t count) noexcept {
  const Entry entry;
  Shard* shard = entry.shard();
  if (shard == nullptr) return;
  auto* excess = static_cast<store::Excess*>(shard->FindLink(cell, nullptr));
  if (excess == nullptr) {
    excess = shard->Reserve<store::Excess>(Type::kExcess, cell->record.key);
    if (excess == nullptr) return storage::Flag(store::kEventsDropped);
    shard->Publish(excess->record);
    shard->Link(cell, nullptr, excess);
  }
  const uint32_t epoch = storage::epoch;
  uint64_t recent = excess->epoch == epoch ? excess->count : 0;
  uint64_t lifetime = excess->lifetime;
  model::AddTo(recent, count);
  model::AddTo(lifetime, count);
  store::Store(excess->count, recent);
  store::Store(excess->lifetime, lifetime);
  store::Store(excess->epoch, epoch, std::memory_order_release);
}
