#ifndef PERFTRACK_RECORD_FOREVER_ALLOCATOR_HPP_
#define PERFTRACK_RECORD_FOREVER_ALLOCATOR_HPP_

#include <atomic>
#include <new>

#include "perftrack/os/memory.hpp"

namespace perftrack::record {

// For containers that only grow. TBB's own allocator calls dlopen, and the standard one calls
// operator new, which may itself record.
template <class T>
struct ForeverAllocator {
  using value_type = T;

  ForeverAllocator() = default;
  template <class Other>
  ForeverAllocator(const ForeverAllocator<Other>&) {}

  T* allocate(std::size_t count) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer.
    void* memory = os::AllocateForever(count * sizeof(T));
    if (memory == nullptr) throw std::bad_alloc();
    return static_cast<T*>(memory);
  }
  void deallocate(T*, std::size_t) {}

  friend bool operator==(ForeverAllocator, ForeverAllocator) { return true; }
};

// The object that `place` points to, made at the first call. It takes no lock, and never dies.
template <class T>
T& Lasting(std::atomic<T*>& place) {
  T* object = place.load(std::memory_order_acquire);
  if (object != nullptr) return *object;
  T* fresh = new (ForeverAllocator<T>().allocate(1)) T;
  return place.compare_exchange_strong(object, fresh, std::memory_order_acq_rel) ? *fresh : *object;
}

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_FOREVER_ALLOCATOR_HPP_
