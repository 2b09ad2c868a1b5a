// It only records, so it builds on every platform.
#include <perftrack/note.hpp>

#ifdef STANDARD
static_assert(__cplusplus == STANDARD, "perftrack changed the project's standard.");
#endif

void Collect(int generation) {
  PERFTRACK_TIME_SCOPE("GC", "collect");
  PERFTRACK_NOTE_EVENT("GC", "generation ", generation);
}
