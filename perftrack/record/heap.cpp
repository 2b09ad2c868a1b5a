// The recorder's own heap. The linker's --wrap sends here every call to malloc that the recorder or
// its copy of libstdc++ makes, those of operator new included.
//
// It never waits. So the report at exit is written even if a signal handler calls exit() in the
// middle of the host's malloc, and no allocator of the host's runs under the recorder's locks.
//
// Memory that the C library allocates, as strdup does, must not be freed in the recorder. Memory
// from here must not be freed outside it.
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstring>

#include "perftrack/record/threads.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker and the sanitizers chose these names.
extern "C" {
void* __real_aligned_alloc(std::size_t alignment, std::size_t size);
void* __real_realloc(void* memory, std::size_t size);
void __real_free(void* memory);
[[gnu::weak, gnu::visibility("default")]] int __asan_address_is_poisoned(const volatile void*);
[[gnu::weak, gnu::visibility("default")]] void __tsan_acquire(void*);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace perftrack::record::heap {
namespace {

// It stands just before the memory that is handed out.
struct Label {
  // A free block keeps its pool's link in this word. It is atomic because a thread that lost the
  // race for the block may still read it.
  std::atomic<std::size_t> block_size;
  std::size_t offset;  // Of the memory, from the start of its block.
};

constexpr std::size_t kAlignment = sizeof(Label);
constexpr std::size_t kLargestPooled = std::size_t{128} << 10;
constexpr std::size_t kRefill = std::size_t{32} << 10;

// The host's heap is used in two cases. A sanitizer has to see each allocation. And the old ABI's
// std::string shares its text with its copies, so the C++ library might free what was allocated
// here. The slow path never uses it, since it may run in a signal handler. That is safe because it
// frees all that it allocates before it ends.
bool UsesHostHeap() {
  return (!_GLIBCXX_USE_CXX11_ABI || &__asan_address_is_poisoned != nullptr ||
          &__tsan_acquire != nullptr) &&
         !SlowPath::IsHeld();
}

char* MapPages(std::size_t size) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages != MAP_FAILED ? static_cast<char*>(pages) : nullptr;
}

// A lock-free stack of the free blocks of one size. Each starts with the address of the next.
class Pool {
 public:
  char* Take(std::size_t block_size) {
    std::uint64_t top = top_.load(std::memory_order_acquire);
    while (char* block = BlockOf(top)) {
      if (Replace(top, Next(block).load(std::memory_order_relaxed))) return block;
    }
    const std::size_t count = std::max<std::size_t>(kRefill / block_size, 1);
    char* blocks = MapPages(count * block_size);
    if (blocks == nullptr) return nullptr;
    for (std::size_t i = count - 1; i != 0; --i) Give(blocks + i * block_size);
    return blocks;
  }

  void Give(char* block) {
    std::uint64_t top = top_.load(std::memory_order_relaxed);
    do {
      Next(block).store(BlockOf(top), std::memory_order_relaxed);
    } while (!Replace(top, block));
  }

 private:
  // An address has 48 bits, and the low four are zero. The other 20 bits of `top_` count changes,
  // so that Take notices if its block was taken and given back meanwhile.
  static constexpr std::uint64_t kChanges = (1 << 20) - 1;

  static std::atomic_ref<char*> Next(char* block) {
    return std::atomic_ref<char*>(*reinterpret_cast<char**>(block));
  }
  static char* BlockOf(std::uint64_t top) { return std::bit_cast<char*>((top & ~kChanges) >> 16); }

  bool Replace(std::uint64_t& top, char* block) {
    const std::uint64_t next = std::bit_cast<std::uint64_t>(block) << 16 | ((top + 1) & kChanges);
    return top_.compare_exchange_weak(top, next, std::memory_order_acq_rel);
  }

  std::atomic<std::uint64_t> top_ = 0;
};

// There are four sizes of block for each power of two, so at most a fifth of a large one is wasted.
constexpr std::size_t StepBits(std::size_t size) {
  return std::max<std::size_t>(std::bit_width(size - 1), 7) - 3;
}
constexpr std::size_t BlockSize(std::size_t size) {
  return (((size - 1) >> StepBits(size)) + 1) << StepBits(size);
}
constexpr std::size_t PoolNumber(std::size_t size) {
  return (StepBits(size) - 4) * 4 + ((size - 1) >> StepBits(size));
}

constinit std::array<Pool, PoolNumber(kLargestPooled) + 1> pools;

// Blocks too large for a pool. The last few that were freed stay mapped, since the next snapshot
// will ask for the same sizes, and fresh pages would double its time.
class LargeBlocks {
 public:
  char* Take(std::size_t block_size) {
    for (std::atomic<std::uint64_t>& slot : slots_) {
      std::uint64_t spare = slot.load(std::memory_order_relaxed);
      if (SizeOf(spare) == block_size && slot.compare_exchange_strong(spare, 0)) {
        return BlockOf(spare);
      }
    }
    return MapPages(block_size);
  }

  void Give(char* block, std::size_t block_size) {
    std::size_t kept = block_size;
    for (const std::atomic<std::uint64_t>& slot : slots_) kept += SizeOf(slot.load());
    std::uint64_t spare = 0;
    if (kept <= kMostKept) {
      spare = std::bit_cast<std::uint64_t>(block) << 16 | block_size / kUnit;
    } else {
      munmap(block, block_size);
    }
    const std::uint64_t oldest = slots_[turn_++ % slots_.size()].exchange(spare);
    if (oldest != 0) munmap(BlockOf(oldest), SizeOf(oldest));
  }

 private:
  static constexpr std::size_t kMostKept = std::size_t{64} << 20;
  static constexpr std::size_t kUnit = 4096;

  // A slot has the block's address in its high 48 bits, and its size, in units, in the rest.
  static char* BlockOf(std::uint64_t spare) { return std::bit_cast<char*>(spare >> 16); }
  static std::size_t SizeOf(std::uint64_t spare) { return (spare & 0xffff) * kUnit; }

  std::array<std::atomic<std::uint64_t>, 32> slots_{};
  std::atomic<std::size_t> turn_ = 0;
};

constinit LargeBlocks large_blocks;

Label& LabelOf(void* memory) { return static_cast<Label*>(memory)[-1]; }

void* Allocate(std::size_t size, std::size_t alignment) {
  alignment = std::max(alignment, kAlignment);
  if (size > PTRDIFF_MAX / 2) return nullptr;
  if (UsesHostHeap()) return __real_aligned_alloc(alignment, (size + alignment - 1) & -alignment);
  const std::size_t block_size = BlockSize(size + alignment);
  char* block = block_size <= kLargestPooled ? pools[PoolNumber(block_size)].Take(block_size)
                                             : large_blocks.Take(block_size);
  if (block == nullptr) return nullptr;
  const std::size_t offset = alignment - (std::bit_cast<std::uintptr_t>(block) & (alignment - 1));
  Label& label = LabelOf(block + offset);
  label.block_size.store(block_size, std::memory_order_relaxed);
  label.offset = offset;
  return block + offset;
}

void Free(void* memory) {
  if (UsesHostHeap()) return __real_free(memory);
  if (memory == nullptr) return;
  const std::size_t block_size = LabelOf(memory).block_size;
  char* block = static_cast<char*>(memory) - LabelOf(memory).offset;
  if (block_size <= kLargestPooled) return pools[PoolNumber(block_size)].Give(block);
  large_blocks.Give(block, block_size);
}

void* Reallocate(void* memory, std::size_t size) {
  if (UsesHostHeap()) return __real_realloc(memory, size);
  void* moved = Allocate(size, kAlignment);
  if (moved == nullptr || memory == nullptr) return moved;
  const Label& label = LabelOf(memory);
  std::memcpy(moved, memory, std::min(size, label.block_size - label.offset));
  Free(memory);
  return moved;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::used]] void* __wrap_malloc(std::size_t size) { return Allocate(size, kAlignment); }
// Aligned operator new calls one of these three, depending on how libstdc++ was configured.
[[gnu::used]] void* __wrap_aligned_alloc(std::size_t alignment, std::size_t size) {
  return Allocate(size, alignment);
}
[[gnu::used]] void* __wrap_memalign(std::size_t alignment, std::size_t size) {
  return Allocate(size, alignment);
}
[[gnu::used]] int __wrap_posix_memalign(void** memory, std::size_t alignment, std::size_t size) {
  *memory = Allocate(size, alignment);
  return *memory != nullptr ? 0 : ENOMEM;
}
[[gnu::used]] void* __wrap_calloc(std::size_t count, std::size_t each) {
  std::size_t size = 0;
  void* memory = __builtin_mul_overflow(count, each, &size) ? nullptr : Allocate(size, kAlignment);
  return memory != nullptr ? std::memset(memory, 0, size) : nullptr;
}
[[gnu::used]] void* __wrap_realloc(void* memory, std::size_t size) {
  return Reallocate(memory, size);
}
[[gnu::used]] void __wrap_free(void* memory) { Free(memory); }
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace perftrack::record::heap
