// The bodies of the recording macros, for C and C++.
//
// Each language supplies:
//   PERFTRACK_AT_RUN_TIME_()
//   PERFTRACK_TARGET_(kind, category, key...)           a target, or null
//   PERFTRACK_COUNT_EVENT_(category, key...), PERFTRACK_COUNT_INDEXED_(category, index, names)
//   PERFTRACK_AS_COUNT_(number), PERFTRACK_AS_VALUE_(number)
//   PERFTRACK_ADD_VM_STEPS_(steps, instruction, function, file, line)
//   PERFTRACK_CHECK_KEY_(category, key...), PERFTRACK_CHECK_INDEXED_(category, index, names),
//   PERFTRACK_CHECK_PLACE_(instruction, function, file, line)     which only check types
#ifndef PERFTRACK_DETAIL_MACROS_H_
#define PERFTRACK_DETAIL_MACROS_H_

#include <perftrack/detail/counters.h>
#include <perftrack/detail/targets.h>

#ifndef PERFTRACK_ENABLED
#ifdef NDEBUG
#define PERFTRACK_ENABLED 0
#else
#define PERFTRACK_ENABLED 1
#endif
#endif

// Compiles the expression, so that it is checked and its variables count as used, and never runs
// it.
#define PERFTRACK_NEVER_(...)   \
  do {                          \
    if (0) (void)(__VA_ARGS__); \
  } while (0)

#if PERFTRACK_ENABLED

#ifdef PERFTRACK_MODULE
static struct perftrack_module perftrack_this_module
    __attribute__((unused)) = {0, PERFTRACK_MODULE, PERFTRACK_NULL_};
#else
static struct perftrack_module perftrack_this_module
    __attribute__((unused)) = {0, PERFTRACK_NULL_, PERFTRACK_NULL_};
#endif

#define PERFTRACK_IS_TRACKING_() \
  (PERFTRACK_AT_RUN_TIME_() && PERFTRACK_LIKELY_(PERFTRACK_LOAD_(perftrack_tracking_on)))

// Without optimisation, two ifs take one jump fewer than an &&.
#define PERFTRACK_IF_TRACKING_(...)                                    \
  do {                                                                 \
    if (PERFTRACK_AT_RUN_TIME_()) {                                    \
      if (PERFTRACK_LIKELY_(PERFTRACK_LOAD_(perftrack_tracking_on))) { \
        __VA_ARGS__;                                                   \
      }                                                                \
    }                                                                  \
  } while (0)

// The amount comes first: it may suspend a coroutine, and a target is only good in its own thread.
#define PERFTRACK_ADD_AMOUNT_(add, type, amount, kind, ...)                           \
  do {                                                                                \
    if (PERFTRACK_IS_TRACKING_()) {                                                   \
      const type perftrack_amount = amount;                                           \
      void* const perftrack_found = PERFTRACK_TARGET_(kind, __VA_ARGS__);             \
      if (PERFTRACK_LIKELY_(perftrack_found)) add(perftrack_found, perftrack_amount); \
    }                                                                                 \
  } while (0)

#define PERFTRACK_NOTE_EVENT_(...) PERFTRACK_IF_TRACKING_(PERFTRACK_COUNT_EVENT_(__VA_ARGS__))
#define PERFTRACK_NOTE_INDEXED_(category, index, ...) \
  PERFTRACK_IF_TRACKING_(PERFTRACK_COUNT_INDEXED_(category, index, (__VA_ARGS__)))
#define PERFTRACK_NOTE_EVENTS_(count, ...)                                          \
  PERFTRACK_ADD_AMOUNT_(perftrack_add_events, uint64_t, PERFTRACK_AS_COUNT_(count), \
                        PERFTRACK_EVENT_, __VA_ARGS__)
#define PERFTRACK_NOTE_VALUE_(value, ...)                                         \
  PERFTRACK_ADD_AMOUNT_(perftrack_add_value, int64_t, PERFTRACK_AS_VALUE_(value), \
                        PERFTRACK_VALUE_, __VA_ARGS__)

#define PERFTRACK_VM_STEP_(...)                                                        \
  do {                                                                                 \
    if (PERFTRACK_AT_RUN_TIME_() && PERFTRACK_UNLIKELY_(perftrack_vm_step_is_due())) { \
      const uint64_t perftrack_steps = perftrack_draw_vm_step();                       \
      if (perftrack_steps) PERFTRACK_ADD_VM_STEPS_(perftrack_steps, __VA_ARGS__);      \
    }                                                                                  \
  } while (0)
#define PERFTRACK_VM_SAMPLE_(steps, ...) \
  PERFTRACK_IF_TRACKING_(PERFTRACK_ADD_VM_STEPS_(PERFTRACK_AS_COUNT_(steps), __VA_ARGS__))

#define PERFTRACK_TIMER_TARGET_(...) \
  (PERFTRACK_IS_TRACKING_() ? PERFTRACK_TARGET_(PERFTRACK_TIMER_, __VA_ARGS__) : PERFTRACK_NULL_)

// These call the library from the user's own function, whose stack pointer it uses to tell which
// timers a longjmp has left behind.
PERFTRACK_INLINE_ void perftrack_open_timer(struct perftrack_timer* timer, void* target) {
  if (PERFTRACK_LIKELY_(target)) {
    perftrack_begin_timer(timer, target);
  } else {
    timer->target = PERFTRACK_NULL_;
  }
}

PERFTRACK_INLINE_ void perftrack_close_timer(struct perftrack_timer* timer) {
  if (timer->target) perftrack_end_timer(timer);
}

#define PERFTRACK_TIME_BEGIN_(timer, ...) \
  perftrack_open_timer(timer, PERFTRACK_TIMER_TARGET_(__VA_ARGS__))
#define PERFTRACK_TIME_END_(timer) perftrack_close_timer(timer)

#else  // PERFTRACK_ENABLED

#define PERFTRACK_NOTE_EVENT_(...) PERFTRACK_NEVER_(PERFTRACK_CHECK_KEY_(__VA_ARGS__))
#define PERFTRACK_NOTE_INDEXED_(category, index, ...) \
  PERFTRACK_NEVER_(PERFTRACK_CHECK_INDEXED_(category, index, (__VA_ARGS__)))
#define PERFTRACK_NOTE_EVENTS_(count, ...) \
  PERFTRACK_NEVER_((void)PERFTRACK_AS_COUNT_(count), PERFTRACK_CHECK_KEY_(__VA_ARGS__))
#define PERFTRACK_NOTE_VALUE_(value, ...) \
  PERFTRACK_NEVER_((void)PERFTRACK_AS_VALUE_(value), PERFTRACK_CHECK_KEY_(__VA_ARGS__))
#define PERFTRACK_VM_STEP_(...) PERFTRACK_NEVER_(PERFTRACK_CHECK_PLACE_(__VA_ARGS__))
#define PERFTRACK_VM_SAMPLE_(steps, ...) \
  PERFTRACK_NEVER_((void)PERFTRACK_AS_COUNT_(steps), PERFTRACK_CHECK_PLACE_(__VA_ARGS__))
#define PERFTRACK_TIME_BEGIN_(timer, ...) \
  PERFTRACK_NEVER_(perftrack_end_timer(timer), PERFTRACK_CHECK_KEY_(__VA_ARGS__))
#define PERFTRACK_TIME_END_(timer) PERFTRACK_NEVER_(perftrack_end_timer(timer))

#endif  // PERFTRACK_ENABLED

#endif  // PERFTRACK_DETAIL_MACROS_H_
