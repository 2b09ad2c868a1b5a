// The counts of a few keys, without the cost of a snapshot.
#ifndef PERFTRACK_STORE_COUNTS_HPP_
#define PERFTRACK_STORE_COUNTS_HPP_

#include <unordered_map>

#include "perftrack/store/view.hpp"

namespace perftrack::store {

// Calls `visit(kind, word, shift)` for each word that adds `word << shift` to the count, since the
// start of the process, of a key for which `wanted(name)` holds.
template <class Wanted, class Visit>
void ForEachCount(const View& view, Wanted wanted, Visit visit) {
  std::unordered_map<std::uint32_t, unsigned> slots;  // These two give the kind of what is wanted.
  std::unordered_map<std::uint32_t, unsigned> keys;
  std::vector<const Item*> later;
  std::vector<const Cell*> events;
  view.ForEach([&](const Item& item) {
    if (item.type == Type::kCell) {
      const Cell& cell = view.As<Cell>(item);
      if (!wanted(NameOf(cell))) return;
      if (cell.name.label.kind != PERFTRACK_EVENT_)
        return void(keys[item.id] = cell.name.label.kind);
      visit(PERFTRACK_EVENT_, cell.events.count, 0);
      events.push_back(&cell);
    } else if (item.type == Type::kSlotName) {
      if (const Name name = NameOf(view.As<Fact>(item)); wanted(name))
        slots[item.id] = name.label.kind;
    } else {
      later.push_back(&item);
    }
  });
  for (const Item* item : later) {
    if (item->type == Type::kSlots) {
      const Slots& array = view.As<Slots>(*item);
      for (const auto& [slot, kind] : slots) {
        if (slot < array.capacity) visit(kind, WordsAfter(array)[slot], 0);
      }
    } else if (item->type == Type::kExcess) {
      // Few keys have one, so the ids of events are looked up only now.
      for (; !events.empty(); events.pop_back()) keys[events.back()->item.id] = PERFTRACK_EVENT_;
      if (!keys.contains(item->id)) continue;
      visit(PERFTRACK_EVENT_, view.As<Excess>(*item).high.count, 32);
      visit(PERFTRACK_EVENT_, view.As<Excess>(*item).low.count, 0);
    } else if (const auto key = keys.find(item->id); key != keys.end()) {
      const unsigned kind = key->second;
      if (item->type == Type::kNode) visit(kind, view.As<Node>(*item).mark.calls, 0);
      if (kind != PERFTRACK_VALUE_) continue;
      if (item->type == Type::kLog) visit(kind, view.As<Log>(*item).size.count, 0);
      if (item->type == Type::kBuckets) visit(kind, view.As<Buckets>(*item).has_newest, 0);
      if (item->type != Type::kOctave) continue;
      for (const std::uint64_t& count : view.As<Octave>(*item).shared.counts) visit(kind, count, 0);
    }
  }
}

}  // namespace perftrack::store

#endif  // PERFTRACK_STORE_COUNTS_HPP_
