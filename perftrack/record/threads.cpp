#include "perftrack/record/threads.hpp"

#include <pthread.h>
#include <unistd.h>

#include <utility>

#include "perftrack/record/lock.hpp"
#include "perftrack/record/storage.hpp"

namespace perftrack::record {
namespace {

// Where threads point until they have a shard. Every look-up in it misses.
constinit Shard no_shard = [] {
  Shard empty{};
  empty.table = no_shard.first_table;
  return empty;
}();
constinit perftrack_slots no_slots{};
constexpr perftrack_current kNowhere{&no_slots, &no_shard.thread.shared};

constinit thread_local bool on_slow_path = false;
constinit thread_local std::uint32_t own_number = 0;
constinit std::atomic<std::uint32_t> thread_count = 0;

constinit std::atomic<Shard*> all_shards = nullptr;
constinit std::atomic<bool> main_has_ended = false;
constinit std::atomic<bool> has_exit_key = false;
constinit pthread_key_t exit_key{};

// Under Lock.
constinit Shard* free_shards = nullptr;
constinit Shard* next_to_check = nullptr;

void Free(Shard& shard) {
  store::Store(shard.thread.shared.mark, &shard.thread.resting.mark);
  store::Store(shard.owner, 0);
  shard.stack_knowledge = StackKnowledge::kNone;
  shard.timers.state = 0;
  if (shard.number() == 0) return void(shard.next_free = std::exchange(free_shards, &shard));
  // No thread will have it again, so the observer need not visit it.
  if (all_shards == &shard) all_shards = shard.Next();
  for (Shard* newer = all_shards; newer != nullptr; newer = newer->Next()) {
    if (newer->Next() == &shard) store::Store(newer->next, shard.Next(), store::kRelease);
  }
}

void ReadName(const Shard& shard) {
  const pid_t owner = store::Load(shard.owner);
  const auto name = shard.name != nullptr && owner != 0 ? os::ThreadName(owner) : std::nullopt;
  if (!name) return;
  store::Store(shard.name->bytes[0], text::LoadWord(name->data()));
  store::Store(shard.name->bytes[1], text::LoadWord(name->data() + 8));
}

// Null unless threads are told apart, and there is memory for that.
Shard* CreateNumbered() {
  if (!GetSettings().by.Has(Split::kThread)) return nullptr;
  if (own_number == 0) own_number = ++thread_count;
  Shard* shard = Shard::Create(own_number);
  if (shard != nullptr) {
    shard->name = shard->Add<store::ThreadName>(store::Type::kThreadName, own_number, 0,
                                                Need::kTotals, [](auto&) {});
  }
  return shard;
}

// A later destructor that records takes a shard again, and the C library then calls this again.
void EndThread(void*) {
  if (gettid() == getpid()) main_has_ended = true;
  const os::SignalsBlocked blocked;
  Shard& shard = Shard::Current();
  if (&shard == &no_shard) return;
  EndOpenTimers(shard);
  ReadName(shard);
  perftrack_v1_current = kNowhere;
  const Lock lock;
  Free(shard);
}

// A thread may record after its last destructor, or have none. Looking at a few shards before
// making a new one keeps those that such threads leave behind to a fraction of the rest.
Shard* TakeFreeShard() {
  const Lock lock;
  for (int looked = 0; looked < 4 && free_shards == nullptr && all_shards != nullptr; ++looked) {
    Shard& shard = next_to_check != nullptr ? *next_to_check : *all_shards.load();
    next_to_check = shard.Next();
    const pid_t owner = store::Load(shard.owner);
    if (owner != 0 && os::HasEnded(owner)) Free(shard);
  }
  return free_shards != nullptr ? std::exchange(free_shards, free_shards->next_free) : nullptr;
}

}  // namespace

SlowPath::SlowPath() : outermost_(!std::exchange(on_slow_path, true)) {}

SlowPath::~SlowPath() { on_slow_path = !outermost_; }

bool SlowPath::IsHeld() { return on_slow_path; }

Shard* SlowPath::OwnShard() const {
  if (outermost_ && &Shard::Current() != &no_shard) {
    // A thread is often named after it has started, and its process may be killed at any time.
    ReadName(Shard::Current());
    return &Shard::Current();
  }
  GetSettings();
  const auto listed = [](Shard* added) {
    if (added == nullptr) return added;
    const Lock lock;
    added->next = all_shards;
    return all_shards = added;
  };
  Shard* shard = outermost_ ? listed(CreateNumbered()) : nullptr;
  if (outermost_ && shard == nullptr) shard = TakeFreeShard();
  if (outermost_ && shard == nullptr) shard = listed(Shard::Create());
  if (shard == nullptr) {
    storage::Count(storage::Header().dropped);
    return nullptr;
  }
  store::Store(shard->owner, gettid());
  perftrack_v1_current = {shard->slots != nullptr ? &shard->slots->shared : &no_slots,
                          &shard->thread.shared};
  ReadName(*shard);
  WatchThisThread();
  return shard;
}

void ReadThreadNames() {
  if (!GetSettings().by.Has(Split::kThread)) return;
  const os::Uninterrupted uninterrupted;
  for (const Shard* shard = all_shards; shard != nullptr; shard = shard->Next()) ReadName(*shard);
}

Shard* FirstShard() { return all_shards; }

// Reading /proc takes longer than a short thread lives. If this thread's stack has the same top as
// that of the shard's previous thread, it is most likely the same stack. Its size may still differ,
// so only the top part is trusted.
void LearnStack(Shard& shard) {
  constexpr std::uintptr_t kTopSize = 64 << 10;
  if (shard.stack_knowledge == StackKnowledge::kNone && shard.stack.high == pthread_self()) {
    shard.stack.low = std::max(shard.stack.low, shard.stack.high - kTopSize);
    shard.stack_knowledge = StackKnowledge::kTop;
    return;
  }
  const os::KeepErrno keep_errno;
  const os::Uninterrupted uninterrupted;
  shard.stack = os::OwnStack();
  shard.stack_knowledge = StackKnowledge::kWhole;
}

void WatchThreads() {
  os::RememberMainThread();
  // glibc has room for 32 keys in each thread. Setting a later one calls malloc, which a signal
  // handler may have interrupted.
  constexpr pthread_key_t kKeysInEachThread = 32;
  has_exit_key = pthread_key_create(&exit_key, EndThread) == 0 && exit_key < kKeysInEachThread;
}

void WatchThisThread() {
  if (has_exit_key) pthread_setspecific(exit_key, &no_shard);
}

bool MainHasEnded() { return main_has_ended; }

void ForgetShards() {
  all_shards = free_shards = next_to_check = nullptr;
  main_has_ended = false;
  thread_count = own_number = 0;
  perftrack_v1_current = kNowhere;
}

}  // namespace perftrack::record

constinit thread_local perftrack_current perftrack_v1_current = perftrack::record::kNowhere;

void* perftrack_v1_load_current(size_t offset) noexcept {
  if (offset == offsetof(perftrack_current, slots)) return perftrack_v1_current.slots;
  return perftrack_v1_current.thread;
}
