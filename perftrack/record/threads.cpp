// Which thread has which shard.
#include <perftrack/detail/counters.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "perftrack/os/memory.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/record/lock.hpp"
#include "perftrack/record/shard.hpp"
#include "perftrack/record/storage.hpp"

namespace perftrack::record {
namespace {

// Where threads point until they have a shard. Every look-up in it misses.
constinit Shard no_shard{};
constinit perftrack_counters no_counters{};
constexpr perftrack_pointers kNowhere{&no_shard.thread, &no_counters};

struct ThreadState {
  std::array<Shard*, 4> shards;  // Its own, then the spares for nested entries.
  unsigned depth;
  bool muted;
  perftrack_row_cache* filled;
};

constinit thread_local ThreadState state{};

// Under Lock.
constinit Shard* all_shards = nullptr;
constinit Shard* free_shards = nullptr;
constinit Shard* next_to_check = nullptr;
constinit bool has_exit_key = false;
constinit pthread_key_t exit_key{};

// What a row cache's offset counts from. Only x86-64 has such caches.
std::intptr_t ThreadPointer() {
#ifdef __x86_64__
  return reinterpret_cast<std::intptr_t>(__builtin_thread_pointer());
#else
  return 0;
#endif
}

// Sends all of this thread's call sites to the slow path, and returns where they pointed.
perftrack_pointers Detach() {
  while (perftrack_row_cache* cache = state.filled) {
    state.filled = cache->next;
    cache->counts = reinterpret_cast<std::intptr_t>(cache) - ThreadPointer();
  }
  return std::exchange(perftrack_current, kNowhere);
}

void Free(Shard& shard) {
  shard.timers.Abandon();
  shard.owner = 0;
  shard.next_free = std::exchange(free_shards, &shard);
}

// A later destructor that records takes a shard again, and the C library then calls this again.
void ReleaseShards(void*) {
  const Lock lock;
  const os::Unsanitized unsanitized;
  Detach();
  for (Shard* shard : std::exchange(state.shards, {})) {
    if (shard != nullptr) Free(*shard);
  }
}

// A thread may record after its last destructor, as when it calls a replaced free. Looking at a few
// shards before making a new one keeps those that it leaves behind to a fraction of the rest.
void FreeSomeOrphans() {
  for (int looked = 0; looked < 4 && all_shards != nullptr; ++looked) {
    Shard& shard = next_to_check != nullptr ? *next_to_check : *all_shards;
    next_to_check = shard.next;
    if (shard.owner != 0 && os::HasEnded(shard.owner)) Free(shard);
  }
}

Shard* TakeShard() {
  const Lock lock;
  if (!has_exit_key) has_exit_key = pthread_key_create(&exit_key, ReleaseShards) == 0;
  if (free_shards == nullptr) FreeSomeOrphans();
  Shard* shard = free_shards;
  if (shard != nullptr) {
    free_shards = shard->next_free;
  } else {
    shard = static_cast<Shard*>(os::MapZeros(sizeof(Shard), os::Use::kSparse));
    if (shard == nullptr) return nullptr;
    shard->random = os::RandomWord();
    shard->next = std::exchange(all_shards, shard);
  }
  shard->owner = gettid();
  return shard;
}

}  // namespace

Entry::Entry() : depth_(state.depth) {
  state.depth = depth_ + 1;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  if (state.muted) return;
  if (depth_ < state.shards.size()) {
    shard_ = state.shards[depth_];
    if (PERFTRACK_LIKELY_(shard_ != nullptr)) return;
    shard_ = state.shards[depth_] = TakeShard();
  }
  if (shard_ == nullptr) {
    storage::Flag(store::kEventsDropped);
    return;
  }
  if (depth_ == 0) perftrack_current.thread = &shard_->thread;
  // This may call malloc, so it comes last. An outer entry has called it, or will.
  if (depth_ == 0 && has_exit_key) pthread_setspecific(exit_key, shard_);
}

Entry::~Entry() {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  state.depth = depth_;
}

void Entry::FillRowCache(std::intptr_t offset, std::uint64_t* counts) const {
  auto& cache = *reinterpret_cast<perftrack_row_cache*>(ThreadPointer() + offset);
  // A signal handler may have filled it since the site looked.
  if (depth_ != 0 || cache.counts != offset) return;
  cache.next = std::exchange(state.filled, &cache);
  cache.counts = reinterpret_cast<std::intptr_t>(counts);
}

Muted::Muted() : before_(Detach()) { state.muted = true; }

Muted::~Muted() {
  state.muted = false;
  perftrack_current = before_;
}

void RestartVmCountdowns() {
  const Lock lock;
  for (Shard* shard = all_shards; shard != nullptr; shard = shard->next) {
    store::Store(shard->thread.vm_countdown, 0);
  }
}

void ForgetShards() {
  all_shards = free_shards = next_to_check = nullptr;
  state.shards = {};
  Detach();
}

}  // namespace perftrack::record

constinit thread_local perftrack_pointers perftrack_current = perftrack::record::kNowhere;

void* perftrack_load_current(size_t offset) noexcept {
  if (offset == PERFTRACK_THREAD_AT_) return perftrack_current.thread;
  return perftrack_current.counters;
}
