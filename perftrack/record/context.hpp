// The scope and the stack that an event happens in, for PERFTRACK_BY=scope,stack.
#ifndef PERFTRACK_RECORD_CONTEXT_HPP_
#define PERFTRACK_RECORD_CONTEXT_HPP_

#include "perftrack/record/paths.hpp"
#include "perftrack/record/stacks.hpp"

namespace perftrack::record::context {

// A stack's id above the key id of a scope, as in store::Name.
using Word = std::uint64_t;

// The time for which this object lives is not charged to the open timers.
class Untimed : os::Guard {
 public:
  Untimed(Shard& shard, bool wanted)
      : shard_(shard),
        spent_(shard.thread.timer_ticks),
        start_(wanted && shard.timers.state == clock_epoch && shard.timers.top != &shard.timers.root
                   ? ReadTicks()
                   : 0) {}
  ~Untimed() {
    if (start_ != 0)
      store::Store(shard_.thread.timer_ticks, spent_ + Clock::Elapsed(start_, ReadTicks()));
  }

 private:
  Shard& shard_;
  std::uint64_t spent_;
  std::uint64_t start_;
};

// Whether each event needs a context. Sites then have no slots, and all use the hash table.
inline bool IsWanted() {
  const Splits by = GetSettings().by;
  return by.Has(Split::kScope) || by.Has(Split::kStack);
}

std::uint32_t InnermostScope(Shard& shard, std::uintptr_t stack_pointer, bool begins_sample);

// A quick InnermostScope for the usual case: no sampled scope is open, and the innermost timer, if
// any, is a plain one (see Frame::plain). In other cases it returns 0.
PERFTRACK_ALWAYS_INLINE_ std::uint32_t PlainScope(const Shard& shard,
                                                  std::uintptr_t stack_pointer) {
  if (NodeAt(store::Load(shard.thread.shared.mark)).role != store::Role::kRoot) return 0;
  const Frame* top = shard.timers.top;
  if (shard.timers.state == 0 || top == &shard.timers.root)
    return shard.timers.apart == nullptr ? store::kNoScope : 0;
  const bool is_plain = shard.timers.state != OpenTimers::kBusy &&
                        stack_pointer >= shard.stack.low &&
                        stack_pointer <= store::Load(top->plain);
  return PERFTRACK_LIKELY_(is_plain) ? top->shared.node->item.id : 0;
}

// The context of a site that has called the library with this stack pointer.
PERFTRACK_ALWAYS_INLINE_ Word Now(Shard& shard, std::uintptr_t stack_pointer, bool begins_sample) {
  if (PERFTRACK_UNLIKELY_(shard.pinned_context != 0)) return shard.pinned_context;
  const Untimed untimed(shard, shard.by.Has(Split::kStack));
  Calls calls;
  const std::uint64_t stack = shard.by.Has(Split::kStack) ? calls.Find(shard) : 0;
  return stack << 32 |
         (shard.by.Has(Split::kScope) ? InnermostScope(shard, stack_pointer, begins_sample)
                                      : store::kNoScope);
}

// In a result of Now, the scope's id includes that scope's own context, so each level of recursion
// would get a new id. This replaces it with the id of the same key without a context. On the slow
// path only.
Word WithBareScope(Shard& shard, Word context);

}  // namespace perftrack::record::context

#endif  // PERFTRACK_RECORD_CONTEXT_HPP_
