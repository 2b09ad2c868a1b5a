// Memory that does not come from malloc, so that allocators and signal handlers can record.
#ifndef PERFTRACK_OS_MEMORY_HPP_
#define PERFTRACK_OS_MEMORY_HPP_

#include <cstddef>

namespace perftrack::os {

// Zeroed pages that cost nothing until they are touched, or null. Large ranges get huge pages,
// which makes a look-up among a million keys a third quicker.
void* MapZeros(std::size_t size);

// Gives whole pages back. They stay mapped, and read as zero.
void Discard(void* pages, std::size_t size);

// Puts private zeroed pages in the place of a mapping.
void ReplaceWithZeros(void* pages, std::size_t size);

// Zeroed memory, aligned to 16, that is never freed; or null. It takes no lock.
void* AllocateForever(std::size_t size);

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_MEMORY_HPP_
