// perftrack for C11. It shares its counts, and its inline fast path, with C++.
//
//   PERFTRACK_NOTE_EVENT("GC", "minor");
//   PERFTRACK_NOTE_EVENTF("Calls", "%s/%d", name, arity);
//   perftrack_dump_stats(stderr);
//
// Categories and keys are strings. The other macros are in <perftrack/macros.h>.
#ifndef PERFTRACK_PERFTRACK_H_
#define PERFTRACK_PERFTRACK_H_

#include <perftrack/functions.h>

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
