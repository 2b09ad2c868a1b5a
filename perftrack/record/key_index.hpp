// The index that all threads share, from a key's name to its id. Use it on the slow path only.
#ifndef PERFTRACK_RECORD_KEY_INDEX_HPP_
#define PERFTRACK_RECORD_KEY_INDEX_HPP_

#include "perftrack/store/layout.hpp"

namespace perftrack::record::key_index {

std::uint32_t HashOf(const store::Name& name);

// kNoKey if the key is new.
std::uint32_t Find(const store::Name& name);

// The id of the cell's key, which another thread may have added meanwhile. The index may keep a
// pointer to the cell.
std::uint32_t Add(const store::Cell& cell);

// How many names have a context, or how many have none. The limit on keys applies to each.
std::uint32_t Size(bool in_context);

// In a forked child.
void Forget();

}  // namespace perftrack::record::key_index

#endif  // PERFTRACK_RECORD_KEY_INDEX_HPP_
