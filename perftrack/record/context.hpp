// The scope and the stack that an event happens in, for PERFTRACK_BY=scope,stack.
#ifndef PERFTRACK_RECORD_CONTEXT_HPP_
#define PERFTRACK_RECORD_CONTEXT_HPP_

#include "perftrack/record/paths.hpp"
#include "perftrack/record/stacks.hpp"

namespace perftrack::record::context {

// Whether each event needs one. Sites then have no slots, and all go by the hash table.
inline bool IsWanted() {
  const Splits by = GetSettings().by;
  return by.Has(Split::kScope) || by.Has(Split::kStack);
}

std::uint32_t InnermostScope(Shard& shard, std::uintptr_t stack_pointer, bool begins_sample);

// InnermostScope where that is a plain timer or none, with no sampled scope around. Otherwise 0.
PERFTRACK_ALWAYS_INLINE_ std::uint32_t PlainScope(const Shard& shard,
                                                  std::uintptr_t stack_pointer) {
  if (NodeAt(store::Load(shard.thread.shared.mark)).role != store::Role::kRoot) return 0;
  const Frame* top = shard.timers.top;
  if (shard.timers.state == 0 || top == &shard.timers.root)
    return shard.timers.apart == nullptr ? store::kNoScope : 0;
  const bool is_plain = shard.timers.state != OpenTimers::kBusy &&
                        stack_pointer >= shard.stack.low &&
                        stack_pointer <= store::Load(top->plain);
  return is_plain ? top->shared.node->item.id : 0;
}

// That of the site which has called the library with this stack pointer. It is laid out as in
// store::Name, but its scope is the id of the scope's own body.
PERFTRACK_ALWAYS_INLINE_ std::uint64_t Now(Shard& shard, std::uintptr_t stack_pointer,
                                           bool begins_sample) {
  if (PERFTRACK_UNLIKELY_(shard.pinned_context != 0)) return shard.pinned_context;
  Calls calls;
  const std::uint64_t stack = shard.by.Has(Split::kStack) ? calls.Find(shard) : 0;
  return stack << 32 |
         (shard.by.Has(Split::kScope) ? InnermostScope(shard, stack_pointer, begins_sample)
                                      : store::kNoScope);
}

// From that to the one for a name. On the slow path only.
std::uint64_t ForName(Shard& shard, std::uint64_t context);

}  // namespace perftrack::record::context

#endif  // PERFTRACK_RECORD_CONTEXT_HPP_
