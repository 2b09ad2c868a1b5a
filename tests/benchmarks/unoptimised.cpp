#include <perftrack/note.hpp>

#include "tests/benchmarks/other_units.h"

void NoteUnoptimised(size_t events) {
  for (size_t i = 0; i < events; i += 4) {
    PERFTRACK_NOTE_EVENT("bench", "a");
    PERFTRACK_NOTE_EVENT("bench", "b");
    PERFTRACK_NOTE_EVENT("bench", "c");
    PERFTRACK_NOTE_EVENT("bench", "d");
  }
}

void NoteKeyUnoptimised(const char* key) { PERFTRACK_NOTE_EVENT("bench", key); }
