#include "perftrack/os/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <new>

namespace perftrack::os {
namespace {

constexpr int kAnonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
constexpr std::size_t kHugePage = std::size_t{2} << 20;

struct alignas(16) Arena {
  std::atomic<std::size_t> used;
  std::size_t size;
};

constinit std::atomic<Arena*> current_arena = nullptr;

}  // namespace

void* MapZeros(std::size_t size) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, kAnonymous, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  madvise(pages, size, size >= kHugePage ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  return pages;
}

void Discard(void* pages, std::size_t size) { madvise(pages, size, MADV_DONTNEED); }

void ReplaceWithZeros(void* pages, std::size_t size) {
  [[maybe_unused]] void* same =
      mmap(pages, size, PROT_READ | PROT_WRITE, kAnonymous | MAP_FIXED, -1, 0);
}

void* AllocateForever(std::size_t size) {
  size = (size + 15) & ~std::size_t{15};
  if (size > 32 * std::size_t{1024}) return MapZeros(size);
  Arena* arena = current_arena.load(std::memory_order_acquire);
  while (true) {
    if (arena != nullptr) {
      const std::size_t at = arena->used.fetch_add(size, std::memory_order_relaxed);
      if (at + size <= arena->size) return reinterpret_cast<char*>(arena) + at;
    }
    const std::size_t grown =
        arena == nullptr ? kHugePage / 8 : std::min(arena->size * 2, 2 * kHugePage);
    void* pages = MapZeros(grown);
    if (pages == nullptr) return nullptr;
    auto* fresh = new (pages) Arena{sizeof(Arena), grown};
    if (current_arena.compare_exchange_strong(arena, fresh, std::memory_order_acq_rel)) {
      arena = fresh;
    } else {
      munmap(pages, grown);
    }
  }
}

}  // namespace perftrack::os
