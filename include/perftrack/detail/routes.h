// The code that call sites have inline, for C and C++.
//
// Each thread writes to a shard of its own, so counting needs no locked instruction. Snapshots read
// the counts at any time, which is why every access to one is a single load or store.
#ifndef PERFTRACK_DETAIL_ROUTES_H_
#define PERFTRACK_DETAIL_ROUTES_H_

#include <perftrack/detail/abi.h>

// Null leaves it to the library to name the module.
#ifdef PERFTRACK_MODULE
#define PERFTRACK_MODULE_ PERFTRACK_MODULE
#else
#define PERFTRACK_MODULE_ PERFTRACK_NULL_
#endif
#define PERFTRACK_NEW_SITE_(kind, route) \
  { UINT32_MAX, kind, route, 0, PERFTRACK_MODULE_, {0, -PERFTRACK_SIGNED_}, 0, PERFTRACK_NULL_ }

// Volatile gives the same instructions as a relaxed atomic. The atomic would also make GCC reload
// all of the caller's variables afterwards.
#ifdef PERFTRACK_TSAN_
#define PERFTRACK_LOAD_(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define PERFTRACK_STORE_(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELAXED)
#else
#define PERFTRACK_LOAD_(field) (*PERFTRACK_CAST_(const volatile __typeof__(field)*, &(field)))
#define PERFTRACK_STORE_(field, value) \
  *PERFTRACK_CAST_(volatile __typeof__(field)*, &(field)) = (value)
#endif

// Each line of assembly is given in both syntaxes, as {AT&T|Intel}.
// clang-format off

// On x86-64 this is one instruction, so a signal handler that counts the same key cannot come
// between a load and a store.
#if defined(__x86_64__) && !defined(PERFTRACK_TSAN_)
#ifdef __clang__
#define PERFTRACK_QWORD_ "qword ptr "  // In Intel syntax, clang leaves out an operand's size.
#else
#define PERFTRACK_QWORD_ ""
#endif
#define PERFTRACK_ADD_(count, amount) \
  __asm__ volatile("add{q %1, %0| " PERFTRACK_QWORD_ "%0, %1}" : "+m"(count) : "er"(amount) : "cc")
#else
#define PERFTRACK_ADD_(count, amount) PERFTRACK_STORE_(count, PERFTRACK_LOAD_(count) + (amount))
#endif

// Sets `pointer` to a field of perftrack_v1_current. Without assembly, a compiler may keep the
// address of a thread-local across a co_await or a fiber switch, after which the thread is another.
#define PERFTRACK_TLS_OFFSET_(to) \
  "mov{q perftrack_v1_current@gottpoff(%%rip), " to "| " to ", [rip + perftrack_v1_current@gottpoff]}"
#if defined(__x86_64__)
#define PERFTRACK_LOAD_CURRENT_(pointer, field)             \
  __asm__(PERFTRACK_TLS_OFFSET_("%0") : "=r"(pointer));     \
  __asm__ volatile("mov{q %%fs:%c2(%1), %0| %0, fs:[%1 + %c2]}" \
                   : "=r"(pointer) : "r"(pointer), "i"(offsetof(struct perftrack_current, field)))
#elif defined(__aarch64__)
#define PERFTRACK_LOAD_CURRENT_(pointer, field)                          \
  __asm__ volatile("adrp x16, :gottprel:perftrack_v1_current\n\t"        \
                   "ldr x16, [x16, :gottprel_lo12:perftrack_v1_current]\n\t" \
                   "mrs %0, tpidr_el0\n\tadd %0, %0, x16\n\tldr %0, [%0, %1]" \
                   : "=r"(pointer) : "i"(offsetof(struct perftrack_current, field)) : "x16")
#else
#define PERFTRACK_LOAD_CURRENT_(pointer, field)  \
  pointer = PERFTRACK_CAST_(__typeof__(pointer), \
                            perftrack_v1_load_current(offsetof(struct perftrack_current, field)))
#endif

// perftrack_try_count for a constant key. An unoptimised build would pass each of that function's
// steps through memory, and take twice as long. The inc keeps the flag that the comparison has set.
#if defined(__x86_64__) && !defined(__OPTIMIZE__) && !defined(PERFTRACK_TSAN_)
#define PERFTRACK_TRY_COUNT_(site) __extension__({                               \
    int perftrack_counted;                                                       \
    __asm__ volatile(PERFTRACK_TLS_OFFSET_("%%r10") "\n\t"                       \
                     "mov{q %%fs:(%%r10), %%r10| r10, fs:[r10]}\n\t"             \
                     "mov{l %1, %%r11d| r11d, %1}\n\t"                           \
                     "cmp{q (%%r10), %%r11| r11, [r10]}\n\t"                     \
                     "jae .Lperftrack%=\n\t"                                     \
                     "inc{q 8(%%r10,%%r11,8)| qword ptr [r10 + r11 * 8 + 8]}\n"  \
                     ".Lperftrack%=:"                                            \
                     : "=@ccc"(perftrack_counted) : "m"((site).slot) : "r10", "r11"); \
    perftrack_counted; })
#else
#define PERFTRACK_TRY_COUNT_(site) perftrack_try_count(PERFTRACK_LOAD_((site).slot), 0)
#endif
// clang-format on

PERFTRACK_INLINE_ struct perftrack_thread* perftrack_this_thread(void) {
  struct perftrack_thread* thread;
  PERFTRACK_LOAD_CURRENT_(thread, thread);
  return thread;
}

// The inline route. Adds one to slot `first + index`, unless this thread's slots end before
// `first`. They never end inside a row.
PERFTRACK_INLINE_ int perftrack_try_count(size_t first, size_t index) {
  struct perftrack_slots* slots;
  PERFTRACK_LOAD_CURRENT_(slots, slots);
  if (PERFTRACK_UNLIKELY_(first >= slots->size)) return 0;
  PERFTRACK_ADD_(PERFTRACK_BITS_(uint64_t*, slots + 1)[first + index], 1);
  return 1;
}

// The same route for a constant key that needs more than a count.
PERFTRACK_INLINE_ void* perftrack_cached_target(size_t slot) {
  struct perftrack_slots* slots;
  PERFTRACK_LOAD_CURRENT_(slots, slots);
  if (PERFTRACK_UNLIKELY_(slot >= slots->size)) return PERFTRACK_NULL_;
  return PERFTRACK_BITS_(void*, PERFTRACK_BITS_(uint64_t*, slots + 1)[slot]);
}

// The piece of the lowest set bit. Copied as a whole, it would make GCC store the array in memory.
PERFTRACK_INLINE_ struct perftrack_piece perftrack_lowest(const struct perftrack_piece* pieces,
                                                          uint64_t bits) {
  const struct perftrack_piece copy = {pieces[__builtin_ctzll(bits)].value,
                                       pieces[__builtin_ctzll(bits)].shape};
  return copy;
}

// The route of a key that varies, which is one call to the library. `count` and `fixed` are
// constants, so the choices here leave no code. The library gets a copy in `spare`, which lets the
// pieces themselves stay in registers.
PERFTRACK_INLINE_ void* perftrack_find(struct perftrack_site* site,
                                       const struct perftrack_piece* pieces,
                                       struct perftrack_piece* spare, size_t count,
                                       unsigned fixed) {
  const uint64_t varying = (UINT64_MAX >> (64 - count)) & ~(fixed | UINT64_C(1));
  const uint64_t later = varying & (varying - 1);
  size_t i;
  if (varying != 0 && (later & (later - 1)) == 0 &&
      PERFTRACK_LIKELY_(PERFTRACK_LOAD_(site->category.shape) == pieces[0].shape) &&
      ((fixed & 1) != 0 ||
       PERFTRACK_LIKELY_(PERFTRACK_LOAD_(site->category.value) == pieces[0].value))) {
    const struct perftrack_piece first = perftrack_lowest(pieces, varying);
    if (later == 0) return perftrack_v1_find_one(site, first);
    return perftrack_v1_find_two(site, first, perftrack_lowest(pieces, later));
  }
#ifdef __OPTIMIZE__
#pragma GCC unroll 64
#endif
  for (i = 0; i < count; ++i) spare[i] = pieces[i];
  return perftrack_v1_find(site, spare, count, fixed);
}

// Says whether an indexed site could be served inline.
PERFTRACK_INLINE_ int perftrack_try_indexed(struct perftrack_site* site, int kind, size_t index,
                                            size_t size) {
  const size_t first = PERFTRACK_LOAD_(site->slot);
  if (PERFTRACK_UNLIKELY_(index >= size) || !perftrack_try_count(first, index)) return 0;
  if (kind == PERFTRACK_SAMPLED_) {
    struct perftrack_thread* const thread = perftrack_this_thread();
    struct perftrack_mark* const mark = PERFTRACK_LOAD_(thread->mark);
    PERFTRACK_STORE_(mark->step, first + index);
  }
  return 1;
}

// The same for a site whose row has a slot for each pair of names.
PERFTRACK_INLINE_ int perftrack_try_pair(struct perftrack_site* site, size_t first, size_t second,
                                         size_t size) {
  return PERFTRACK_LIKELY_(first < size) && PERFTRACK_LIKELY_(second < size) &&
         perftrack_try_count(PERFTRACK_LOAD_(site->slot), first * size + second);
}

// Counts one event at a target, unless that is null.

PERFTRACK_INLINE_ void perftrack_add_event(void* target) {
  if (PERFTRACK_LIKELY_(target)) PERFTRACK_ADD_(*PERFTRACK_CAST_(uint64_t*, target), 1);
}

// A number below 64 that differs for each octave of `bits`.
PERFTRACK_INLINE_ size_t perftrack_octave_of(uint64_t bits) {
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

// Counts the previous value in its bucket, and remembers the bucket of this one for next time. The
// caller has already added this one to the sum.
PERFTRACK_INLINE_ void perftrack_make_newest(struct perftrack_buckets* buckets,
                                             struct perftrack_octave* octave, uint64_t magnitude) {
  uint64_t* const earlier = PERFTRACK_LOAD_(buckets->newest);
  uint64_t* const bucket =
      &octave->counts[(magnitude >> octave->shift & 63) + (magnitude > octave->edge)];
#if defined(__x86_64__) && !defined(PERFTRACK_TSAN_)
  PERFTRACK_STORE_(buckets->newest, bucket);
  PERFTRACK_ADD_(*earlier, 1);
#else
  __atomic_store_n(&buckets->newest, bucket, __ATOMIC_RELEASE);
  __atomic_store_n(earlier, *earlier + 1, __ATOMIC_RELEASE);
#endif
}

PERFTRACK_INLINE_ void perftrack_add_value(void* target, int64_t value) {
  struct perftrack_buckets* const buckets =
      PERFTRACK_CAST_(struct perftrack_body*, target)->buckets;
  const uint64_t bits = PERFTRACK_CAST_(uint64_t, value);
  // This is null for a negative value, which the library then handles.
  struct perftrack_octave* const octave = buckets->octaves[perftrack_octave_of(bits)];
  // The library keeps the rest of the sum, and must see each change in the top two bits.
  if (PERFTRACK_UNLIKELY_(!octave) ||
      PERFTRACK_UNLIKELY_(bits - PERFTRACK_CAST_(uint64_t, buckets->min) >=
                          PERFTRACK_LOAD_(buckets->span)) ||
      PERFTRACK_UNLIKELY_((buckets->sum_low ^ (buckets->sum_low + bits)) >> 62)) {
    perftrack_v1_add_rare_value(target, value);
  } else {
    PERFTRACK_ADD_(buckets->sum_low, bits);
    perftrack_make_newest(buckets, octave, bits);
  }
}

// A count of events, or a value. The tests of `kind` and of the amount's type leave no code.
PERFTRACK_INLINE_ void perftrack_add_amount(void* target, int kind, struct perftrack_piece amount) {
  const uint64_t top_bit = amount.value >> 63;
  if (PERFTRACK_UNLIKELY_(!target)) return;
  if (amount.shape == -PERFTRACK_DOUBLE_) {
    perftrack_v1_add_real(target, kind, amount.value);
  } else if (kind == PERFTRACK_VALUE_) {
    const int too_large = amount.shape == -PERFTRACK_UNSIGNED_ && top_bit;
    perftrack_add_value(target, too_large ? INT64_MAX : PERFTRACK_CAST_(int64_t, amount.value));
  } else if (amount.shape == -PERFTRACK_UNSIGNED_ || !top_bit) {
    uint64_t* const count = PERFTRACK_CAST_(uint64_t*, target);
    // The upper half of a count's range is left to single events, which can then never wrap.
    if (PERFTRACK_UNLIKELY_(top_bit || (PERFTRACK_LOAD_(*count) + amount.value) >> 63)) {
      perftrack_v1_add_excess(target, amount.value);
    } else {
      PERFTRACK_ADD_(*count, amount.value);
    }
  }
}

// The library tells how timers nest from its caller's stack, so these must be inline.
PERFTRACK_INLINE_ void perftrack_open_timer(struct perftrack_timer* timer, void* target,
                                            void* function_frame) {
  timer->frame = PERFTRACK_NULL_;
  if (PERFTRACK_LIKELY_(target)) perftrack_v1_begin_timer(timer, target, function_frame);
}

PERFTRACK_INLINE_ void perftrack_close_timer(struct perftrack_timer* timer) {
  if (timer->frame) perftrack_v1_end_timer(timer);
}

// An open sampled scope. Its anchor is a separate variable, so that the rest can stay in registers.
struct perftrack_sample {
  struct perftrack_thread* thread;  // Null if tracking was off.
  struct perftrack_sampler marks;
  uintptr_t anchor;
};

// Counts the call and makes it the thread's mark. It reads no clock.
PERFTRACK_INLINE_ struct perftrack_sample perftrack_open_sample(void* target, uintptr_t anchor) {
  struct perftrack_sample scope = {PERFTRACK_NULL_, {PERFTRACK_NULL_, PERFTRACK_NULL_}, anchor};
  const struct perftrack_sampler* const last = PERFTRACK_CAST_(struct perftrack_sampler*, target);
  if (PERFTRACK_UNLIKELY_(!target)) return scope;
  scope.thread = perftrack_this_thread();
  if (!scope.thread) __builtin_unreachable();
  scope.marks.outer = PERFTRACK_LOAD_(last->outer);
  scope.marks.mark = PERFTRACK_LOAD_(last->mark);
  if (PERFTRACK_LIKELY_(scope.marks.outer == PERFTRACK_LOAD_(scope.thread->mark))) {
    PERFTRACK_ADD_(scope.marks.mark->calls, 1);
    scope.marks.mark->anchor = anchor;
    PERFTRACK_STORE_(scope.marks.mark->step, 0);
    __atomic_store_n(&scope.thread->mark, scope.marks.mark, __ATOMIC_RELEASE);
  } else {
    const struct perftrack_sampler begun = perftrack_v1_begin_sample(target, anchor);
    scope.marks.outer = begun.outer;
    scope.marks.mark = begun.mark;
  }
  __atomic_signal_fence(__ATOMIC_SEQ_CST);  // Keeps the scope's work after the mark.
  return scope;
}

PERFTRACK_INLINE_ void perftrack_close_sample(const struct perftrack_sample* scope) {
  if (PERFTRACK_UNLIKELY_(!scope->thread)) return;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (PERFTRACK_LIKELY_(PERFTRACK_LOAD_(scope->thread->mark) == scope->marks.mark)) {
    __atomic_store_n(&scope->thread->mark, scope->marks.outer, __ATOMIC_RELEASE);
  } else {
    perftrack_v1_end_sample(scope->thread, scope->marks.outer, scope->marks.mark, scope->anchor);
  }
}

// Counts a step down, and says whether that was the last before a sample.
PERFTRACK_INLINE_ int perftrack_vm_step_is_due(void) {
  struct perftrack_thread* const thread = perftrack_this_thread();
  const int64_t left = PERFTRACK_LOAD_(thread->vm_countdown) - 1;
  PERFTRACK_STORE_(thread->vm_countdown, left);
  return left < 0;
}

#endif  // PERFTRACK_DETAIL_ROUTES_H_
