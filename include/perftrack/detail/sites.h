// The bodies of the recording macros, for C and C++. They choose a site's route.
//
// What differs between the languages comes from language_c.h or language_cxx.hpp, which define the
// same macros.
#ifndef PERFTRACK_DETAIL_SITES_H_
#define PERFTRACK_DETAIL_SITES_H_

#ifdef __cplusplus
#include <perftrack/detail/language_cxx.hpp>
#else
#include <perftrack/detail/language_c.h>
#endif

#if PERFTRACK_ENABLED

#define PERFTRACK_IS_TRACKING_() \
  (PERFTRACK_AT_RUN_TIME_() && PERFTRACK_LIKELY_(PERFTRACK_LOAD_(perftrack_v1_tracking)))

// Without optimisation, two ifs take one jump fewer than an &&.
#define PERFTRACK_IF_TRACKING_(...)                                    \
  do {                                                                 \
    if (PERFTRACK_AT_RUN_TIME_()) {                                    \
      if (PERFTRACK_LIKELY_(PERFTRACK_LOAD_(perftrack_v1_tracking))) { \
        __VA_ARGS__;                                                   \
      }                                                                \
    }                                                                  \
  } while (0)

#define PERFTRACK_NOTE_EVENT_(...)                                                            \
  PERFTRACK_IF_TRACKING_(                                                                     \
      PERFTRACK_DECLARE_SITE_(PERFTRACK_EVENT_, PERFTRACK_COUNTED_,                           \
                              PERFTRACK_IS_CONSTANT_(__VA_ARGS__));                           \
      if (!perftrack_constant || PERFTRACK_UNLIKELY_(!PERFTRACK_TRY_COUNT_(PERFTRACK_SITE_))) \
          perftrack_add_event(PERFTRACK_FIND_(&PERFTRACK_SITE_, __VA_ARGS__)))

// The key's target in this thread, or null.
#define PERFTRACK_TARGET_(kind, ...)                                                              \
  __extension__({                                                                                 \
    PERFTRACK_DECLARE_SITE_(kind, PERFTRACK_CACHED_, PERFTRACK_IS_CONSTANT_(__VA_ARGS__));        \
    void* perftrack_target = perftrack_constant                                                   \
                                 ? perftrack_cached_target(PERFTRACK_LOAD_(PERFTRACK_SITE_.slot)) \
                                 : PERFTRACK_NULL_;                                               \
    if (!perftrack_constant || PERFTRACK_UNLIKELY_(!perftrack_target))                            \
      perftrack_target = PERFTRACK_FIND_(&PERFTRACK_SITE_, __VA_ARGS__);                          \
    perftrack_target;                                                                             \
  })

// The amount comes first: it may suspend a coroutine, and a target is only good in its own thread.
#define PERFTRACK_NOTE_AMOUNT_(kind, amount, ...)                                \
  PERFTRACK_IF_TRACKING_(                                                        \
      const struct perftrack_piece perftrack_amount = PERFTRACK_AMOUNT_(amount); \
      perftrack_add_amount(PERFTRACK_TARGET_(kind, __VA_ARGS__), kind, perftrack_amount))

#define PERFTRACK_NOTE_INDEXED_(kind, category, index, names)                                  \
  PERFTRACK_IF_TRACKING_(                                                                      \
      PERFTRACK_DECLARE_SITE_(kind, PERFTRACK_INDEXED_, PERFTRACK_IS_FIXED_(category, names)); \
      const struct perftrack_piece perftrack_index = PERFTRACK_INDEX_(index);                  \
      if (!perftrack_constant ||                                                               \
          PERFTRACK_UNLIKELY_(!perftrack_try_indexed(                                          \
              &PERFTRACK_SITE_, kind, perftrack_index.value, PERFTRACK_SIZE_OF_(names)))) {    \
        PERFTRACK_COUNT_NAMED_(perftrack_v1_count_indexed, category, names, perftrack_index);  \
      })

#define PERFTRACK_NOTE_PAIR_(category, first, second, names)                                \
  PERFTRACK_IF_TRACKING_(                                                                   \
      PERFTRACK_DECLARE_SITE_(PERFTRACK_EVENT_, PERFTRACK_INDEXED_,                         \
                              PERFTRACK_IS_FIXED_(category, names));                        \
      const struct perftrack_piece perftrack_first = PERFTRACK_INDEX_(first);               \
      const struct perftrack_piece perftrack_second = PERFTRACK_INDEX_(second);             \
      if (!perftrack_constant || PERFTRACK_UNLIKELY_(!perftrack_try_pair(                   \
                                     &PERFTRACK_SITE_, perftrack_first.value,               \
                                     perftrack_second.value, PERFTRACK_SIZE_OF_(names)))) { \
        PERFTRACK_COUNT_NAMED_(perftrack_v1_count_pair, category, names, perftrack_first,   \
                               perftrack_second);                                           \
      })

#define PERFTRACK_NOTE_EVENTF_(category, ...)                                              \
  PERFTRACK_IF_TRACKING_(PERFTRACK_DECLARE_SITE_(PERFTRACK_EVENT_, PERFTRACK_VARYING_, 0); \
                         perftrack_add_event(perftrack_v1_find_printed(                    \
                             &PERFTRACK_SITE_, PERFTRACK_CATEGORY_(category), __VA_ARGS__)))

#define PERFTRACK_VM_SAMPLE_(steps, ...)                                \
  PERFTRACK_IF_TRACKING_(                                               \
      PERFTRACK_DECLARE_SITE_(PERFTRACK_EVENT_, PERFTRACK_VARYING_, 0); \
      PERFTRACK_VM_STEPS_(&PERFTRACK_SITE_, PERFTRACK_AMOUNT_(steps), __VA_ARGS__))

#define PERFTRACK_VM_STEP_(...)                                                        \
  do {                                                                                 \
    if (PERFTRACK_AT_RUN_TIME_() && PERFTRACK_UNLIKELY_(perftrack_vm_step_is_due())) { \
      const uint64_t perftrack_steps = perftrack_v1_draw_vm_step();                    \
      if (perftrack_steps) PERFTRACK_VM_SAMPLE_(perftrack_steps, __VA_ARGS__);         \
    }                                                                                  \
  } while (0)

#define PERFTRACK_SCOPE_TARGET_(kind, ...) \
  (PERFTRACK_IS_TRACKING_() ? PERFTRACK_TARGET_(kind, __VA_ARGS__) : PERFTRACK_NULL_)

#define PERFTRACK_TIME_BEGIN_(timer, ...)                                             \
  perftrack_open_timer(timer, PERFTRACK_SCOPE_TARGET_(PERFTRACK_TIMER_, __VA_ARGS__), \
                       PERFTRACK_NULL_)
#define PERFTRACK_TIME_END_(timer) perftrack_close_timer(timer)

// `number` keeps the variables of one block's scopes apart.
#define PERFTRACK_TIMED_(number, ...)                                                             \
  void* const perftrack_target_##number = PERFTRACK_SCOPE_TARGET_(PERFTRACK_TIMER_, __VA_ARGS__); \
  PERFTRACK_TIMER_GUARD_(perftrack_scope_##number);                                               \
  perftrack_open_timer(&perftrack_scope_##number, perftrack_target_##number,                      \
                       __builtin_frame_address(0))

#define PERFTRACK_SAMPLED_SCOPE_(number, ...)                                         \
  PERFTRACK_NEED_OBSERVER_(perftrack_observer_##number);                              \
  uintptr_t perftrack_anchor_##number;                                                \
  PERFTRACK_SAMPLE_GUARD_(                                                            \
      perftrack_scope_##number,                                                       \
      perftrack_open_sample(PERFTRACK_SCOPE_TARGET_(PERFTRACK_SAMPLED_, __VA_ARGS__), \
                            PERFTRACK_BITS_(uintptr_t, &perftrack_anchor_##number)))

#define PERFTRACK_EXPAND_(macro, ...) macro(__VA_ARGS__)
#if defined(__clang__) && __clang_major__ >= 22  // It calls __COUNTER__ an extension.
#define PERFTRACK_NUMBERED_(macro, ...)                                                     \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"") \
      PERFTRACK_EXPAND_(macro, __COUNTER__, __VA_ARGS__) _Pragma("clang diagnostic pop")
#else
#define PERFTRACK_NUMBERED_(macro, ...) PERFTRACK_EXPAND_(macro, __COUNTER__, __VA_ARGS__)
#endif
#define PERFTRACK_TIME_SCOPE_(...) PERFTRACK_NUMBERED_(PERFTRACK_TIMED_, __VA_ARGS__)
#define PERFTRACK_SAMPLE_SCOPE_(...) PERFTRACK_NUMBERED_(PERFTRACK_SAMPLED_SCOPE_, __VA_ARGS__)
#define PERFTRACK_PROFILE_FUNCTION_() \
  PERFTRACK_TIME_SCOPE_("Functions", PERFTRACK_FUNCTION_NAME_, __FILE__, __LINE__)

#else  // PERFTRACK_ENABLED

// Compiles the expression but never runs it, so it is checked and its variables count as used.
#define PERFTRACK_NEVER_(...)   \
  do {                          \
    if (0) (void)(__VA_ARGS__); \
  } while (0)

#define PERFTRACK_NOTE_EVENT_(...) PERFTRACK_NEVER_(PERFTRACK_CHECK_KEY_(__VA_ARGS__))
#define PERFTRACK_NOTE_AMOUNT_(kind, amount, ...) \
  PERFTRACK_NEVER_((void)PERFTRACK_AMOUNT_(amount), PERFTRACK_CHECK_KEY_(__VA_ARGS__))
#define PERFTRACK_NOTE_INDEXED_(kind, category, index, names) \
  PERFTRACK_NEVER_((void)PERFTRACK_INDEX_(index),             \
                   PERFTRACK_CHECK_KEY_(category, (names)[0], PERFTRACK_SIZE_OF_(names)))
#define PERFTRACK_NOTE_PAIR_(category, first, second, names)                      \
  PERFTRACK_NEVER_((void)PERFTRACK_INDEX_(first), (void)PERFTRACK_INDEX_(second), \
                   PERFTRACK_CHECK_KEY_(category, (names)[0], PERFTRACK_SIZE_OF_(names)))
#define PERFTRACK_NOTE_EVENTF_(category, ...) \
  PERFTRACK_NEVER_(                           \
      perftrack_v1_find_printed(PERFTRACK_NULL_, PERFTRACK_CATEGORY_(category), __VA_ARGS__))
#define PERFTRACK_VM_SAMPLE_(steps, ...) PERFTRACK_NOTE_AMOUNT_(0, steps, "", __VA_ARGS__)
#define PERFTRACK_VM_STEP_(...) PERFTRACK_NOTE_EVENT_("", __VA_ARGS__)
#define PERFTRACK_TIME_BEGIN_(timer, ...) \
  PERFTRACK_NEVER_((void)&(timer)->frame, PERFTRACK_CHECK_KEY_(__VA_ARGS__))
#define PERFTRACK_TIME_END_(timer) PERFTRACK_NEVER_(&(timer)->frame)
#define PERFTRACK_TIME_SCOPE_ PERFTRACK_NOTE_EVENT_
#define PERFTRACK_SAMPLE_SCOPE_ PERFTRACK_NOTE_EVENT_
#define PERFTRACK_PROFILE_FUNCTION_() PERFTRACK_NEVER_(0)

#endif  // PERFTRACK_ENABLED

#endif  // PERFTRACK_DETAIL_SITES_H_
