// A shard is all that one thread writes to. When the thread ends, the next one takes the shard over
// with its counts, so memory follows the number of threads that live at once. But with
// PERFTRACK_BY=thread, a thread has a number and keeps its shard.
#ifndef PERFTRACK_RECORD_SHARD_HPP_
#define PERFTRACK_RECORD_SHARD_HPP_

#include <perftrack/detail/routes.h>

#include "perftrack/record/budget.hpp"
#include "perftrack/record/frames.hpp"
#include "perftrack/store/layout.hpp"
#include "perftrack/text/hash.hpp"

extern "C" PERFTRACK_API constinit thread_local perftrack_current perftrack_v1_current;

namespace perftrack::record {

// The tags of links that are found by their key's id. A node's tag is the complement of its
// parent's address, and a cell's starts from its site's, so all of these differ.
enum Tag : std::uint64_t {
  kCellTag = ~std::uint64_t{1},
  kBodyTag = ~std::uint64_t{2},
  kExcessTag = ~std::uint64_t{3},
  kFoldedTag = ~std::uint64_t{4},
  kFoldedRecursiveTag = ~std::uint64_t{5},
  kStackTag = ~std::uint64_t{6},
  kStepsTag = ~std::uint64_t{7},
};

// How much of its present thread's stack a shard knows.
enum class StackKnowledge : std::uint8_t { kNone, kTop, kWhole };

struct VmSampling {
  std::uint32_t generation;  // Of the rate that the next sample was drawn at; 0 if none was.
  std::uint64_t rate;
  std::uint64_t steps_after;  // From the next sample to the end of its period.
};

// The struct is itself the first item of the shard's first block. Only its thread may change it,
// and only inside a SlowPath may it add anything.
struct Shard {
  static Shard* Create(std::uint32_t number = 0);

  // The calling thread's, or an empty one that it must not write to.
  static Shard& Current() { return Of(perftrack_v1_current.thread); }
  static Shard& Of(const perftrack_thread* shared) {
    return *store::Around<Shard>(shared, offsetof(store::Thread, shared));
  }

  std::uint32_t number() const { return thread.item.id; }
  Shard* Next() const { return store::Load(next, store::kAcquire); }
  bool is_owned() const { return store::Load(owner) != 0; }

  // A new item with `extra` bytes after it, or null. It starts as zeros, and readers see it once
  // `fill(item)` has returned.
  template <class T, class Fill>
  T* Add(store::Type type, std::uint32_t id, std::size_t extra, Need need, Fill fill) {
    auto* added = reinterpret_cast<T*>(Reserve(type, id, sizeof(T) + extra, need));
    if (added == nullptr) return nullptr;
    fill(*added);
    Publish();
    return added;
  }

  // The same for an item that Find is to find.
  template <class T, class Fill>
  T* AddLinked(store::Type type, std::uint32_t key, std::uint64_t tag, Need need, Fill fill,
               std::size_t extra = 0) {
    T* added = MakeRoom(need) ? Add<T>(type, key, extra, need, fill) : nullptr;
    if (added != nullptr) Insert(added->link, LinkById(tag, key));
    return added;
  }

  template <class T>
  PERFTRACK_ALWAYS_INLINE_ T* Find(std::uint64_t tag, std::uint32_t key) const {
    return Probe<T>(LinkById(tag, key).hash,
                    [&](const store::Link& link) { return link.tag == tag && link.key == key; });
  }

  template <class T, class Matches>
  PERFTRACK_ALWAYS_INLINE_ T* Probe(std::uint64_t hash, Matches matches) const {
    // The mask first: if a signal handler grows the table in between, the old mask still fits.
    const std::size_t low_bits = PERFTRACK_LOAD_(mask);
    store::Link* const* const links = PERFTRACK_LOAD_(table);
    store::Link* link = links[hash & low_bits];
    while (PERFTRACK_UNLIKELY_(link == nullptr) || PERFTRACK_UNLIKELY_(!matches(*link))) {
      if (link == nullptr) return nullptr;
      link = links[++hash & low_bits];
    }
    T* found = store::Around<T>(link, offsetof(T, link));
    if (found == nullptr) __builtin_unreachable();
    return found;
  }

  static store::Link LinkById(std::uint64_t tag, std::uint32_t key) {
    return {static_cast<std::uint32_t>(text::HashWord(tag, std::uint64_t{key} << 32)), key, tag};
  }

  // Makes room in the hash table for one more link.
  bool MakeRoom(Need need);
  void Insert(store::Link& link, const store::Link& contents);

  store::Thread thread;
  store::Link** table;
  std::size_t mask;
  OpenTimers timers;
  store::Block* block;
  store::Slots* slots;
  std::size_t link_count;
  std::size_t path_count;
  os::StackRange stack;
  StackKnowledge stack_knowledge;
  VmSampling vm;
  std::uint64_t random;
  std::uint64_t created_ns;
  Splits by;  // A copy of the setting.
  bool unwinding;
  std::uint64_t pinned_context;  // Stands for the present one, unless it is 0.
  store::ThreadName* name;       // If it has a number.
  Shard* observed;               // Likewise, the observer's own shard for this thread.
  Shard* next;                   // Of those that a thread has, or may get.
  Shard* next_free;
  pid_t owner;  // 0 while it is free.
  store::Link* first_table[64];

 private:
  store::Item* Reserve(store::Type type, std::uint32_t id, std::size_t size, Need need);
  void Publish();
};

// Uniform from 0 to `bound` - 1.
std::uint64_t Draw(std::uint64_t& random, std::uint64_t bound);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_SHARD_HPP_
