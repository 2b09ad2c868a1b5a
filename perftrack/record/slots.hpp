// The slots of constant and indexed sites. These functions are for the slow path, and a registered
// site. They give false once the slots have run out, and the site then goes by the hash table.
#ifndef PERFTRACK_RECORD_SLOTS_HPP_
#define PERFTRACK_RECORD_SLOTS_HPP_

#include "perftrack/record/sites.hpp"

namespace perftrack::record {

// As many as one item holds. Slot 0 is no site's.
constexpr std::uint32_t kMostSlots = 32'000;

// Counts one event of a constant key.
bool CountInSlot(Shard& shard, perftrack_site& site, const SpelledName& name);

// Gives the site a slot for its target. FillSlot fills it, and returns the target.
bool HasSlot(Shard& shard, perftrack_site& site);
void* FillSlot(Shard& shard, const perftrack_site& site, void* target);

// What a slot counts, or null. Any thread.
const store::Fact* NameOfSlot(std::uint32_t slot);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_SLOTS_HPP_
