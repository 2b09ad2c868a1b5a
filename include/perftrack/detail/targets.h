// What is done to a target once it is found. For C and C++.
#ifndef PERFTRACK_DETAIL_TARGETS_H_
#define PERFTRACK_DETAIL_TARGETS_H_

#include <perftrack/detail/lookup.h>

// A count that only rises. A reset moves the baseline, so it never races with the writer.
struct perftrack_counter {
  uint64_t count;
  uint64_t baseline;
};

// The buckets of one octave of values: 64, and one more where a report's row ends inside a bucket.
struct perftrack_page {
  struct perftrack_record record;
  uint32_t epoch;
  uint8_t shift;
  uint8_t first;     // The octave's smallest magnitude, shifted: 0 or 64.
  uint8_t negative;  // The magnitudes are ~value.
  uint64_t edge;
  uint64_t counts[65];
};

// The target of a value, and the start of a scope's. Its writer empties it at the first value after
// a reset; until then, readers take it for empty.
//
// The newest value is counted in its bucket only when the next one comes, and readers add it
// themselves. A store whose address is known late holds up the loads and clock readings after it.
struct perftrack_values {
  struct perftrack_record record;
  struct perftrack_counter calls;  // For scopes, those that were not recursive.
  uint32_t epoch;
  uint32_t sum_version;  // Odd while `next_sum` stands in for `sum`.
  int64_t min;
  int64_t max;
  uint64_t span;    // At most max - min + 1, and 0 after a reset: one comparison tests all three.
  uint64_t sum[2];  // Low word first.
  uint64_t next_sum[2];
  int64_t newest;
  uint64_t has_newest;
  uint64_t* newest_bucket;  // At first it points to `has_newest`.
  struct perftrack_page** negative_pages;
  struct perftrack_page* pages[64];
};

// The start of a sampled scope's target.
struct perftrack_sampler {
  struct perftrack_values values;
  uintptr_t open;       // The address of the outermost open scope, plus 1 if it is being timed.
  uint64_t next_timed;  // The number of the next call to time.
  uint64_t readings[2];
};

// An open timer. Its fields are the library's.
struct perftrack_timer {
  void* target;
  void* frame;
  uint64_t serial;
  uint64_t start;
  uint32_t epoch;
};

PERFTRACK_ENTRY_ __attribute__((cold)) void perftrack_add_excess(
    struct perftrack_cell* cell, uint64_t count) PERFTRACK_NOEXCEPT_;
PERFTRACK_ENTRY_ void perftrack_add_rare_value(struct perftrack_values* values,
                                               int64_t value) PERFTRACK_NOEXCEPT_;
PERFTRACK_ENTRY_ void perftrack_begin_timer(struct perftrack_timer* timer,
                                            void* target) PERFTRACK_NOEXCEPT_;
PERFTRACK_ENTRY_ void perftrack_end_timer(struct perftrack_timer* timer) PERFTRACK_NOEXCEPT_;
// Returns the new value of `sampler->open`, or 0 for a recursive call.
PERFTRACK_ENTRY_ uintptr_t perftrack_begin_sample(struct perftrack_sampler* sampler,
                                                  uintptr_t scope) PERFTRACK_NOEXCEPT_;
PERFTRACK_ENTRY_ uint64_t perftrack_read_cycles(void) PERFTRACK_NOEXCEPT_;
PERFTRACK_ENTRY_ void perftrack_end_sample(struct perftrack_sampler* sampler,
                                           uint64_t end) PERFTRACK_NOEXCEPT_;
// The number of steps that the current one stands for, or 0 if it is not sampled after all.
PERFTRACK_ENTRY_ __attribute__((cold)) uint64_t perftrack_draw_vm_step(void) PERFTRACK_NOEXCEPT_;
// `place` is the instruction, function, file and line.
PERFTRACK_ENTRY_ void perftrack_add_vm_steps(struct perftrack_module* module, uint64_t steps,
                                             const struct perftrack_piece* place)
    PERFTRACK_NOEXCEPT_;

// The target may be null.
PERFTRACK_INLINE_ void perftrack_add_event(void* target) {
  if (PERFTRACK_LIKELY_(target))
    PERFTRACK_ADD_(PERFTRACK_CAST_(struct perftrack_cell*, target)->count, 1);
}

PERFTRACK_INLINE_ void perftrack_add_events(void* target, uint64_t count) {
  struct perftrack_cell* cell = PERFTRACK_CAST_(struct perftrack_cell*, target);
  // The upper half of the range is left to single events, which can then never wrap.
  if (PERFTRACK_UNLIKELY_(((PERFTRACK_LOAD_(cell->count) + count) | count) >> 63)) {
    perftrack_add_excess(cell, count);
  } else {
    PERFTRACK_ADD_(cell->count, count);
  }
}

// A number below 64 that differs for each octave of `bits`.
PERFTRACK_INLINE_ size_t perftrack_octave(uint64_t bits) {
  bits |= 63;
#ifdef __x86_64__
  // This runs as lzcnt where there is one and as bsr, which is slow on AMD, elsewhere. Their
  // results differ, but either will do.
  __asm__("lzcnt %0, %0" : "+r"(bits) : : "cc");
  return bits;
#else
  return PERFTRACK_CAST_(size_t, __builtin_clzll(bits));
#endif
}

PERFTRACK_INLINE_ void perftrack_make_newest(struct perftrack_values* values,
                                             struct perftrack_page* page, int64_t value,
                                             uint64_t magnitude) {
  // A reader that sees a count must see what was stored before it.
#if defined(__x86_64__) && !defined(PERFTRACK_TSAN_)
  PERFTRACK_ADD_(*values->newest_bucket, 1);
#else
  __atomic_store_n(values->newest_bucket, *values->newest_bucket + 1, __ATOMIC_RELEASE);
#endif
  PERFTRACK_STORE_(values->newest, value);
  uint64_t bucket = (magnitude >> page->shift) & 63;
#ifdef __x86_64__
  // Compilers make four instructions of this.
  __asm__("cmp{q %2, %1| %1, %2}\n\tadc{q $0, %0| %0, 0}"
          : "+r"(bucket)
          : "m"(page->edge), "r"(magnitude)
          : "cc");
#else
  bucket += magnitude > page->edge;
#endif
  values->newest_bucket = &page->counts[bucket];
}

PERFTRACK_INLINE_ void perftrack_add_to_distribution(struct perftrack_values* values,
                                                     int64_t value) {
  // The octave of negative values has no page here.
  const uint64_t bits = PERFTRACK_CAST_(uint64_t, value);
  struct perftrack_page* page = values->pages[perftrack_octave(bits)];
  uint64_t sum;
  if (PERFTRACK_UNLIKELY_(!page) ||
      PERFTRACK_UNLIKELY_(bits - PERFTRACK_CAST_(uint64_t, values->min) >=
                          PERFTRACK_LOAD_(values->span)) ||
      PERFTRACK_UNLIKELY_(__builtin_add_overflow(values->sum[0], bits, &sum))) {
    perftrack_add_rare_value(values, value);
  } else {
    perftrack_make_newest(values, page, value, bits);
    PERFTRACK_STORE_(values->sum[0], sum);
  }
}

PERFTRACK_INLINE_ void perftrack_add_value(void* target, int64_t value) {
  struct perftrack_values* values = PERFTRACK_CAST_(struct perftrack_values*, target);
  PERFTRACK_ADD_(values->calls.count, 1);
  perftrack_add_to_distribution(values, value);
}

// Lets no instruction start until those before it have finished.
PERFTRACK_INLINE_ void perftrack_fence(void) {
#if defined(__x86_64__)
  __asm__ volatile("lfence" ::: "memory");
#elif defined(__aarch64__)
  __asm__ volatile("isb" ::: "memory");
#elif defined(__powerpc__)
  __asm__ volatile("isync" ::: "memory");
#endif
}

// The clock, with nothing before or after under way. With the fences in the caller, the calls cost
// the same whether or not there is work to overlap them, and so can be subtracted.
PERFTRACK_INLINE_ uint64_t perftrack_read_fenced(void) {
  perftrack_fence();
  const uint64_t ticks = perftrack_read_cycles();
  perftrack_fence();
  return ticks;
}

// Counts a step down, and says whether that was the last before a sample.
PERFTRACK_INLINE_ int perftrack_vm_step_is_due(void) {
  struct perftrack_thread* thread = perftrack_this_thread();
#if defined(__x86_64__) && !defined(PERFTRACK_TSAN_)
  int due;
  __asm__ volatile("sub{q $1, %0| " PERFTRACK_QWORD_ "%0, 1}"
                   : "+m"(thread->vm_countdown), "=@ccs"(due));
  return due;
#else
  const int64_t left = PERFTRACK_LOAD_(thread->vm_countdown) - 1;
  PERFTRACK_STORE_(thread->vm_countdown, left);
  return left < 0;
#endif
}

#endif  // PERFTRACK_DETAIL_TARGETS_H_
