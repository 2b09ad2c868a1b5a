#include "perftrack/record/keys.hpp"

#include "perftrack/record/heavy_keys.hpp"
#include "perftrack/record/key_index.hpp"

namespace perftrack::record {
namespace {

using store::Cell;
using store::Name;

// Past the limit on keys, there may be this many more for the "(other)" of their categories.
constexpr std::uint64_t kOtherKeys = 100'000;
constexpr std::uint64_t kNoLimit = UINT32_MAX;

Cell* AddCell(Shard& shard, const Name& name, std::uint32_t id, Need need,
              const Signature* signature) {
  // Most often the signature is the key's text itself, which then needs no second copy.
  const bool is_key =
      signature == nullptr ||
      (signature->terms.size() == 1 && !signature->terms[0].is_word() &&
       std::string_view(signature->terms[0].text, signature->terms[0].value) == name.key);
  const std::size_t before_text = is_key ? 0 : signature->size();
  return shard.Add<Cell>(store::Type::kCell, id, before_text + SizeOf(name), need, [&](Cell& cell) {
    if (!is_key) signature->WriteTo(reinterpret_cast<char*>(&cell + 1));
    WriteName(cell, sizeof cell + before_text, name);
    cell.name.late = need == Need::kHeavy ? 1 : 0;
    if (id == store::kNoKey) cell.item.id = key_index::Add(cell);
  });
}

void* TryTarget(Shard& shard, const Name& name, std::uint64_t most_keys, Need need,
                const Signature* signature) {
  const std::uint32_t id = key_index::Find(name);
  if (id == store::kNoKey && key_index::Size(name.context != 0) >= most_keys) {
    storage::Flag(name.context != 0 ? store::kSplitLimitMet : store::kKeyLimitMet);
    return nullptr;
  }
  if (const Cell* known = signature == nullptr ? shard.Find<Cell>(kCellTag, id) : nullptr) {
    return TargetIn(*known, name.label.kind);
  }
  Cell* cell = shard.MakeRoom(need) ? AddCell(shard, name, id, need, signature) : nullptr;
  if (cell == nullptr) return nullptr;
  if (name.label.kind != PERFTRACK_EVENT_) {
    store::Body* body = BodyOf(shard, *cell, need);
    if (body == nullptr || !shard.MakeRoom(need)) return nullptr;
    cell->events.count = reinterpret_cast<std::uintptr_t>(&body->shared);
  }
  const std::uint32_t key = cell->item.id;
  shard.Insert(cell->link,
               signature != nullptr
                   ? store::Link{static_cast<std::uint32_t>(signature->hash), key, signature->tag}
                   : Shard::LinkById(kCellTag, key));
  return TargetIn(*cell, name.label.kind);
}

}  // namespace

void* TargetOfPart(Shard& shard, const Name& name, const Signature* signature) {
  return TryTarget(shard, name, GetSettings().max_keys, Need::kSplit, signature);
}

void* TargetOf(Shard& shard, const Name& name, Need need, const Signature* signature) {
  const std::uint64_t max_keys = GetSettings().max_keys;
  void* target =
      TryTarget(shard, name, need == Need::kDetail ? max_keys : kNoLimit, need, signature);
  if (target == nullptr && need == Need::kDetail && heavy_keys::Admit(key_index::HashOf(name)))
    target = TryTarget(shard, name, kNoLimit, Need::kHeavy, signature);
  Name other{name.label, name.category, model::kOtherKey};
  other.label.function = 0;
  if (target == nullptr)
    target = TryTarget(shard, other, max_keys + heavy_keys::Count() + kOtherKeys, Need::kConstant,
                       nullptr);
  other.category = model::kOtherKey;
  if (target == nullptr) target = TryTarget(shard, other, kNoLimit, Need::kTotals, nullptr);
  if (target == nullptr) storage::Count(storage::Header().dropped);
  return target;
}

store::Body* BodyOf(Shard& shard, const Cell& cell, Need need) {
  if (auto* known = shard.Find<store::Body>(kBodyTag, cell.item.id)) return known;
  return shard.AddLinked<store::Body>(store::Type::kBody, cell.item.id, kBodyTag, need,
                                      [&](store::Body& body) {
                                        body.cell = &cell;
                                        body.shared.buckets = &no_buckets;
                                      });
}

}  // namespace perftrack::record
