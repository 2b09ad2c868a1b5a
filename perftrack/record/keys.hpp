// From a key's name to its target in a shard, within the limits. On the slow path only.
#ifndef PERFTRACK_RECORD_KEYS_HPP_
#define PERFTRACK_RECORD_KEYS_HPP_

#include "perftrack/record/signature.hpp"
#include "perftrack/record/storage.hpp"
#include "perftrack/record/threads.hpp"

namespace perftrack::record {

// The target of a key in this shard. With a signature, it adds a cell that the signature will find.
// Past a limit it gives the target of "(other)", unless the key has proved frequent. If even that
// fails, it counts the event as dropped and gives null.
void* TargetOf(Shard& shard, const store::Name& name, Need need,
               const Signature* signature = nullptr);

// The same for a name with a context. Past the limits of splits, it is null.
void* TargetOfPart(Shard& shard, const store::Name& name, const Signature* signature);

// The shard's body for the key of a cell, which may be another shard's; or null.
store::Body* BodyOf(Shard& shard, const store::Cell& cell, Need need);

// What a body has until it needs real buckets. Its span sends every value to the library.
inline constinit perftrack_buckets no_buckets{};

inline void* TargetIn(const store::Cell& cell, unsigned kind) {
  if (PERFTRACK_LIKELY_(kind == PERFTRACK_EVENT_))
    return const_cast<std::uint64_t*>(&cell.events.count);
  return reinterpret_cast<void*>(cell.events.count);
}

inline store::Body& BodyAt(void* target) {
  return *store::Around<store::Body>(target, offsetof(store::Body, shared));
}

inline const store::Cell& CellOf(void* target, unsigned kind) {
  if (kind != PERFTRACK_EVENT_) return *BodyAt(target).cell;
  return *store::Around<store::Cell>(target, offsetof(store::Cell, events.count));
}

// Returns `action(shard)` with the calling thread's shard. If memory runs out, the event is counted
// as dropped, and the result is null.
template <class Action>
void* OnSlowPath(Action action) {
  const SlowPath slow;
  try {
    Shard* shard = slow.OwnShard();
    return shard != nullptr ? action(*shard) : nullptr;
  } catch (const std::bad_alloc&) {
    storage::Flag(store::kSystemRefusedMemory);
    storage::Count(storage::Header().dropped);
    return nullptr;
  }
}

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_KEYS_HPP_
