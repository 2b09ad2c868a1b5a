// What call sites share with the library, and how they reach it. For C and C++.
//
// Each thread writes to a shard of its own, so counting needs no locked instruction. Snapshots read
// the counters at any time, which is why every access to one is a single relaxed load or store.
#ifndef PERFTRACK_DETAIL_STATE_H_
#define PERFTRACK_DETAIL_STATE_H_

#include <perftrack/detail/attributes.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__SANITIZE_THREAD__)
#define PERFTRACK_TSAN_
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define PERFTRACK_TSAN_
#endif
#endif

// Volatile gives the same instructions as a relaxed atomic, after which GCC would reload all of the
// caller's variables.
#ifdef PERFTRACK_TSAN_
#define PERFTRACK_LOAD_(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define PERFTRACK_STORE_(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)
#else
#define PERFTRACK_LOAD_(place) (*PERFTRACK_CAST_(const volatile __typeof__(place)*, &(place)))
#define PERFTRACK_STORE_(place, value)                                 \
  __extension__({                                                      \
    *PERFTRACK_CAST_(volatile __typeof__(place)*, &(place)) = (value); \
    (void)0;                                                           \
  })
#endif

// In Intel syntax, clang leaves out the size of a memory operand.
#ifdef __clang__
#define PERFTRACK_QWORD_ "qword ptr "
#else
#define PERFTRACK_QWORD_ ""
#endif

#if defined(__x86_64__) && !defined(PERFTRACK_TSAN_)
// One instruction, so that a signal handler that counts the same key cannot come in between.
#define PERFTRACK_ADD_(place, amount)                          \
  __asm__ volatile("add{q %1, %0| " PERFTRACK_QWORD_ "%0, %1}" \
                   : "+m"(place)                               \
                   : "er"(amount)                              \
                   : "c"                                       \
                     "c")
#else
#define PERFTRACK_ADD_(place, amount) PERFTRACK_STORE_(place, PERFTRACK_LOAD_(place) + (amount))
#endif

// The same numbers as perftrack::Kind.
enum { PERFTRACK_EVENT_, PERFTRACK_VALUE_, PERFTRACK_TIMER_, PERFTRACK_SAMPLED_ };

// The start of every record in a shard.
struct perftrack_record {
  uint16_t type;
  uint16_t words;  // The record's size, in units of 8 bytes.
  uint32_t key;    // The id of the key that it belongs to.
};

// One key in one shard. It never moves. After it comes its signature: a 16-bit shape for each piece
// that the key was given in, then the pieces' bytes. Then comes its text, unless those bytes are
// it.
struct perftrack_cell {
  struct perftrack_record record;
  union {
    uint64_t baseline;  // Events: the count at the last reset.
    void* body;         // Other kinds: the record that holds their figures.
  } by_kind;
  uint32_t hash;
  uint16_t text_at;  // The category and then the key start this far into the cell.
  uint16_t category_size;
  uint16_t key_size;
  uint16_t unused;
  uint32_t tag;    // See perftrack_tag.
  uint64_t count;  // Last, to share a cache line with the signature.
};

// A call site that counts single events of a constant key has a place in each thread's array of
// counters, and an indexed one has a row of places. One comparison with `limit` tells that the site
// has its place and that this thread's array reaches it.
struct perftrack_counters {
  uint64_t limit;  // The counters follow.
};
#define PERFTRACK_NO_PLACE_ UINT32_MAX

// Any other site with a constant key has a slot, where each thread keeps the key's target.
#define PERFTRACK_SLOTS_ 32768
// The slot of a site that has not run yet. It stays null in every thread.
#define PERFTRACK_NO_SLOT_ 0

// The part of a shard that call sites read. A thread starts at one that is all zero, where every
// look-up misses, and so needs no check for null.
struct perftrack_thread {
  struct perftrack_cell* no_cell;  // The whole hash table of that empty shard.
  uintptr_t table;                 // The hash table's address, less this struct's.
  size_t mask;
  int64_t vm_countdown;
  void* slots[PERFTRACK_SLOTS_];
};

// One for each translation unit. The library keeps no pointer to it, so a plug-in can be unloaded.
struct perftrack_module {
  uint32_t tag;      // 0 until the unit first records.
  const char* name;  // Null for the name of the file that holds this struct.
  void* rows;        // The library's list of the unit's indexed keys.
};

PERFTRACK_EXTERN_ unsigned char perftrack_tracking_on;

// The library's thread-local variable, perftrack_current, is two pointers. These are their offsets.
#define PERFTRACK_THREAD_AT_ 0
#define PERFTRACK_COUNTERS_AT_ 8
PERFTRACK_ENTRY_ void* perftrack_load_current(size_t offset) PERFTRACK_NOEXCEPT_;

// Sets `pointer` to one of them. In plain C++, a compiler may keep the variable's address across a
// co_await, after which another thread is running.
#if defined(__x86_64__) && defined(__LP64__)
#define PERFTRACK_LOAD_CURRENT_(pointer, offset)                                                 \
  __asm__("mov{q perftrack_current@gottpoff(%%rip), %0| %0, [rip + perftrack_current@gottpoff]}" \
          : "=r"(pointer));                                                                      \
  __asm__ volatile("mov{q %%fs:%c2(%1), %0| %0, fs:[%1 + %c2]}"                                  \
                   : "=r"(pointer)                                                               \
                   : "r"(pointer), "i"(offset))
#elif defined(__aarch64__) && defined(__LP64__)
#define PERFTRACK_LOAD_CURRENT_(pointer, offset)                                                   \
  __asm__("adrp %0, :gottprel:perftrack_current\n\tldr %0, [%0, :gottprel_lo12:perftrack_current]" \
          : "=r"(pointer));                                                                        \
  __asm__ volatile("mrs %0, tpidr_el0\n\tadd %0, %0, %1\n\tldr %0, [%0, %2]"                       \
                   : "=&r"(pointer)                                                                \
                   : "r"(pointer), "i"(offset))
#else
#define PERFTRACK_LOAD_CURRENT_(pointer, offset) \
  pointer = PERFTRACK_CAST_(__typeof__(pointer), perftrack_load_current(offset))
#endif

PERFTRACK_INLINE_ struct perftrack_thread* perftrack_this_thread(void) {
  struct perftrack_thread* thread;
  PERFTRACK_LOAD_CURRENT_(thread, PERFTRACK_THREAD_AT_);
  return thread;
}

#endif  // PERFTRACK_DETAIL_STATE_H_
