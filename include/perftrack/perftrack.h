// perftrack for C11. It shares its counts, and its inline fast path, with C++.
//
//   PERFTRACK_NOTE_EVENT("GC", "minor");
//   PERFTRACK_NOTE_EVENTF("Calls", "%s/%d", name, arity);
//   perftrack_dump_stats(stderr);
//
// Categories and keys are strings. The other macros are in <perftrack/macros.h>.
#ifndef PERFTRACK_PERFTRACK_H_
#define PERFTRACK_PERFTRACK_H_

#include <stdio.h>

#ifdef __cplusplus
// C headers, which may include this one, are often included inside extern "C".
extern "C++" {
#include <perftrack/note.hpp>
}
#else
#include <perftrack/detail/sites.h>
#include <perftrack/macros.h>
#endif

// (category, format, ...): one event, keyed by what printf would print.
#if PERFTRACK_ENABLED
#define PERFTRACK_NOTE_EVENTF(category, ...)                           \
  PERFTRACK_IF_TRACKING_(perftrack_add_event(perftrack_resolve_printf( \
      &perftrack_this_module, PERFTRACK_CATEGORY_(category), __VA_ARGS__)))
#else
#define PERFTRACK_NOTE_EVENTF(category, ...) \
  PERFTRACK_NEVER_(                          \
      perftrack_resolve_printf(PERFTRACK_NULL_, PERFTRACK_CATEGORY_(category), __VA_ARGS__))
#endif

PERFTRACK_EXTERN_ void perftrack_set_tracking(int on) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_is_tracking(void) PERFTRACK_NOEXCEPT_;

// The functions below return 0; or else -1, and leave a message for perftrack_last_error.
PERFTRACK_EXTERN_ int perftrack_set_vm_rate(int64_t rate) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_set_cost(const char* category, double seconds) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_reset(void) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_save(const char* path) PERFTRACK_NOEXCEPT_;
// Takes a snapshot to find one key's count, so it suits tests and not loops.
PERFTRACK_EXTERN_ int perftrack_count(const char* category, const char* key,
                                      uint64_t* count) PERFTRACK_NOEXCEPT_;

// A null `out` is stdout.
PERFTRACK_EXTERN_ int perftrack_dump_stats(FILE* out) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_dump_profile(FILE* out) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_dump_distributions(FILE* out) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_dump_vm_profile(FILE* out) PERFTRACK_NOEXCEPT_;

// `tables` is any of these, joined with |.
enum { PERFTRACK_VM_FUNCTIONS = 1, PERFTRACK_VM_LINES = 2, PERFTRACK_VM_INSTRUCTIONS = 4 };
PERFTRACK_EXTERN_ int perftrack_dump_vm_tables(FILE* out, unsigned tables) PERFTRACK_NOEXCEPT_;

// Why this thread's last failing call failed. The text lasts until its next one.
PERFTRACK_EXTERN_ const char* perftrack_last_error(void) PERFTRACK_NOEXCEPT_;

// The rest is for the macros.
#ifdef __cplusplus
#define PERFTRACK_CATEGORY_(category) ::perftrack::detail::CategoryPiece(category)
#else
#define PERFTRACK_CATEGORY_(category) perftrack_text(category)
#endif
PERFTRACK_ENTRY_ __attribute__((format(printf, 3, 4))) void* perftrack_resolve_printf(
    struct perftrack_module* module, struct perftrack_piece category, const char* format,
    ...) PERFTRACK_NOEXCEPT_;

#endif  // PERFTRACK_PERFTRACK_H_
