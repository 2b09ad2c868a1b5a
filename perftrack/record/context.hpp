// The scope and the stack that an event happens in, for PERFTRACK_BY=scope,stack.
#ifndef PERFTRACK_RECORD_CONTEXT_HPP_
#define PERFTRACK_RECORD_CONTEXT_HPP_

#include "perftrack/record/shard.hpp"

namespace perftrack::record::context {

// Whether each event needs one. Sites then have no slots, and all go by the hash table.
inline bool IsWanted() {
  const Splits by = GetSettings().by;
  return by.Has(Split::kScope) || by.Has(Split::kStack);
}

// That of the site which has called the library with this stack pointer. It is laid out as in
// store::Name, but its scope is the id of the scope's own body.
std::uint64_t Now(Shard& shard, std::uintptr_t stack_pointer, bool begins_sample);

// From that to the one for a name. On the slow path only.
std::uint64_t ForName(Shard& shard, std::uint64_t context);

}  // namespace perftrack::record::context

#endif  // PERFTRACK_RECORD_CONTEXT_HPP_
