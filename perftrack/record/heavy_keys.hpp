// Past the limit on keys or on memory, this picks the few that still get a name. On the slow path
// only.
#ifndef PERFTRACK_RECORD_HEAVY_KEYS_HPP_
#define PERFTRACK_RECORD_HEAVY_KEYS_HPP_

#include <cstdint>

namespace perftrack::record::heavy_keys {

// Notes one use of a key that has no name, and says whether it has now earned one.
bool Admit(std::uint32_t hash);

// How many have.
std::uint32_t Count();

// In a forked child.
void Forget();

}  // namespace perftrack::record::heavy_keys

#endif  // PERFTRACK_RECORD_HEAVY_KEYS_HPP_
