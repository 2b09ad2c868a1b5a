// Memory that does not come from malloc, so that allocators and signal handlers can record.
#ifndef PERFTRACK_OS_MEMORY_HPP_
#define PERFTRACK_OS_MEMORY_HPP_

#include <cstddef>
#include <memory_resource>

namespace perftrack::os {

enum class Use {
  kSparse,  // Only a few pages will be touched, so huge ones would waste memory.
  kDense,
};

// Zeroed pages that cost nothing until they are touched, or null.
void* MapZeros(std::size_t size, Use use);

// Asks for huge pages under a large allocation that is about to be filled, to save page faults.
void ExpectDenseUse(void* memory, std::size_t size);

template <class Vector>
void ReserveDense(Vector& vector, std::size_t size) {
  vector.reserve(size);
  ExpectDenseUse(vector.data(), size * sizeof(typename Vector::value_type));
}

// operator new, with ExpectDenseUse. Unlike the rest of this file, it is not for recording.
std::pmr::memory_resource* DenseHeap();

// Gives whole pages back. They stay mapped, and read as zero.
void Discard(void* pages, std::size_t size);

// Puts private zeroed pages in the place of a mapping.
void ReplaceWithZeros(void* pages, std::size_t size);

// Zeroed memory, aligned to 16, that is never freed; or null. It takes no lock.
void* AllocateForever(std::size_t size);

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_MEMORY_HPP_
