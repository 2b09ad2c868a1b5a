// The index that all threads share, from a key's module, kind and text to its id.
#ifndef PERFTRACK_RECORD_KEY_INDEX_HPP_
#define PERFTRACK_RECORD_KEY_INDEX_HPP_

#include <perftrack/detail/state.h>

#include <cstdint>
#include <optional>

namespace perftrack::record::key_index {

// Any thread, but not one that is already inside: it may wait for a lock. If the key is new and
// fewer than `limit` are known, it gets an id, and the index keeps a pointer to the cell.
std::optional<std::uint32_t> Admit(const perftrack_cell& cell, std::uint64_t limit);

// An id that no other key has, for a caller that cannot wait. Snapshots go by the text.
std::optional<std::uint32_t> AdmitUnindexed(std::uint64_t limit);

// In a forked child.
void Forget();

}  // namespace perftrack::record::key_index

#endif  // PERFTRACK_RECORD_KEY_INDEX_HPP_
