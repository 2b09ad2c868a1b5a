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

void NoteValuesUnoptimised(const int64_t* values, size_t count) {
  for (size_t i = 0; i < count; ++i) PERFTRACK_NOTE_VALUE("bench", values[i], "value");
}

void TimeUnoptimised(size_t scopes) {
  for (size_t i = 0; i < scopes; ++i) {
    PERFTRACK_TIME_SCOPE("bench", "timer");
  }
}

void SampleUnoptimised(size_t scopes) {
  for (size_t i = 0; i < scopes; ++i) {
    PERFTRACK_SAMPLE_SCOPE("bench", "sampled");
  }
}
