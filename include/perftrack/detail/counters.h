// Single events of constant and indexed keys, which are counted with no look-up. For C and C++.
#ifndef PERFTRACK_DETAIL_COUNTERS_H_
#define PERFTRACK_DETAIL_COUNTERS_H_

#include <perftrack/detail/lookup.h>

// The keys of an indexed site.
struct perftrack_row {
  struct perftrack_piece category;
  const void* names;
  size_t size;
  struct perftrack_piece (*name)(const void* names, size_t index);  // Null data if it has none.
};

// In an executable, each copy of an indexed site has one of these in thread-local storage.
struct perftrack_row_cache {
  // The address of the row. Until it is filled, its own offset from the thread pointer, which is
  // negative: that is how the library finds it.
  intptr_t counts;
  struct perftrack_row_cache* next;  // Of those that this thread has filled.
};

// These count an event that the inline path could not, and see to it that next time it can.
PERFTRACK_ENTRY_ void perftrack_count_constant(uint32_t* site, struct perftrack_module* module,
                                               const struct perftrack_piece* pieces,
                                               size_t count) PERFTRACK_NOEXCEPT_;
// `site` is null if the category or the array may vary. If `cache` is negative, it is the offset of
// a cache to fill. `index` is a number.
PERFTRACK_ENTRY_ void perftrack_count_indexed(uint32_t* site, intptr_t cache,
                                              struct perftrack_module* module,
                                              const struct perftrack_row* row,
                                              struct perftrack_piece index) PERFTRACK_NOEXCEPT_;

// Adds one to counter `index` of the site's row, and says whether it could.
#if defined(__x86_64__) && defined(__LP64__) && !defined(__OPTIMIZE__) && !defined(PERFTRACK_TSAN_)

// An unoptimised build would pass each step below through memory, and take four times as long.
// The inc keeps the carry flag that the comparison has set. The result passes through the stack,
// where an int is forwarded faster than a byte.
#define PERFTRACK_TRY_COUNT_(site, index)                              \
  __extension__({                                                      \
    int perftrack_counted;                                             \
    __asm__ volatile(                                                  \
        "mov{q perftrack_current@gottpoff(%%rip), %%r10| r10, [rip + " \
        "perftrack_current@gottpoff]}\n\t"                             \
        "mov{q %%fs:8(%%r10), %%r10| r10, fs:[r10 + 8]}\n\t"           \
        "mov{l %1, %%r11d| r11d, %1}\n\t"                              \
        "cmp{q (%%r10), %%r11| r11, [r10]}\n\t"                        \
        "jae .Lperftrack%=\n\t"                                        \
        "lea{q (%%r10,%%r11,8), %%r10| r10, [r10 + r11 * 8]}\n\t"      \
        "inc{q 8(%%r10,%2,8)| qword ptr [r10 + %2 * 8 + 8]}\n"         \
        ".Lperftrack%=:"                                               \
        : "=@ccc"(perftrack_counted)                                   \
        : "m"(site), "r"(PERFTRACK_CAST_(size_t, index))               \
        : "r10", "r11");                                               \
    perftrack_counted;                                                 \
  })

#else

PERFTRACK_INLINE_ int perftrack_try_count(size_t place, size_t index) {
  struct perftrack_counters* counters;
  PERFTRACK_LOAD_CURRENT_(counters, PERFTRACK_COUNTERS_AT_);
  if (PERFTRACK_UNLIKELY_(place >= counters->limit)) return 0;
  PERFTRACK_ADD_(PERFTRACK_BITS_(uint64_t*, counters + 1)[place + index], 1);
  return 1;
}

#define PERFTRACK_TRY_COUNT_(site, index) perftrack_try_count(PERFTRACK_LOAD_(site), index)

#endif

// The same for an indexed site, where `index` may be past `size`. It may set `cache`.
#if defined(__x86_64__) && defined(__LP64__) && defined(__OPTIMIZE__) && \
    (defined(__PIE__) || !defined(__PIC__))

// An interpreter's step is so short that each load shows, and this saves three. It is not for
// shared libraries, which have little such storage to spare, or for constant keys, whose sites can
// be so many that their caches would eat into every thread's stack.
//
// The cache is defined in assembly so that no compiler can keep its address while a fiber moves to
// another thread. Naming `site` keeps two sites from being merged into one.
PERFTRACK_INLINE_ int perftrack_try_cached_row(const uint32_t* site, size_t index, size_t size,
                                               intptr_t* cache) {
  __asm__ volatile(
      ".pushsection .tdata, \"awT\", @progbits\n\t.balign 8\n"
      ".Lperftrack%=:\n\t.long .Lperftrack%=@tpoff, -1, 0, 0\n\t.popsection\n\t"
      "mov{q %%fs:.Lperftrack%=@tpoff, %0| %0, fs:[.Lperftrack%=@tpoff]}"
      : "=r"(*cache)
      : "m"(*site));
  if (PERFTRACK_UNLIKELY_(*cache < 0) || PERFTRACK_UNLIKELY_(index >= size)) return 0;
  PERFTRACK_ADD_(PERFTRACK_BITS_(uint64_t*, *cache)[index], 1);
  return 1;
}

#define PERFTRACK_TRY_ROW_(site, index, size, cache) \
  perftrack_try_cached_row(&(site), index, size, &(cache))

#else

#define PERFTRACK_TRY_ROW_(site, index, size, cache) \
  (PERFTRACK_LIKELY_((index) < (size)) && PERFTRACK_LIKELY_(PERFTRACK_TRY_COUNT_(site, index)))

#endif

#endif  // PERFTRACK_DETAIL_COUNTERS_H_
