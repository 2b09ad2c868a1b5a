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

// These count an event that the inline path could not, and see to it that next time it can.
PERFTRACK_ENTRY_ void perftrack_count_constant(uint32_t* site, struct perftrack_module* module,
                                               const struct perftrack_piece* pieces,
                                               size_t count) PERFTRACK_NOEXCEPT_;
// `site` is null if the category or the array may vary. `index` is a number.
PERFTRACK_ENTRY_ void perftrack_count_indexed(uint32_t* site, struct perftrack_module* module,
                                              const struct perftrack_row* row,
                                              struct perftrack_piece index) PERFTRACK_NOEXCEPT_;

// Adds one to counter `index` of the site's row, and says whether it could.
#if defined(__x86_64__) && defined(__LP64__) && !defined(__OPTIMIZE__) && !defined(PERFTRACK_TSAN_)

// An unoptimised build would pass each step below through memory, and take four times as long.
// The inc keeps the carry flag that the comparison has set.
#define PERFTRACK_TRY_COUNT_(site, index)                              \
  __extension__({                                                      \
    unsigned char perftrack_counted;                                   \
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

#endif  // PERFTRACK_DETAIL_COUNTERS_H_
