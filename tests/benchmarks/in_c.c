#include <perftrack/perftrack.h>

#include "tests/benchmarks/other_units.h"

void NoteConstantInC(size_t events) {
#pragma GCC unroll 8
  for (size_t i = 0; i < events; ++i) {
    PERFTRACK_NOTE_EVENT("bench", "constant");
    __asm__ volatile("" ::: "memory");
  }
}

void NoteKeyInC(const char* key) { PERFTRACK_NOTE_EVENT("bench", key); }

void NotePrintfInC(const char* key) { PERFTRACK_NOTE_EVENTF("bench", "%s/%d", key, 2); }

void NoteValuesInC(const int64_t* values, size_t count) {
  for (size_t i = 0; i < count; ++i) PERFTRACK_NOTE_VALUE("bench", values[i], "value");
}

void TimeInC(size_t scopes) {
  for (size_t i = 0; i < scopes; ++i) {
    perftrack_timer timer;
    PERFTRACK_TIME_BEGIN(&timer, "bench", "timer");
    PERFTRACK_TIME_END(&timer);
  }
}

void SampleInC(size_t scopes) {
#pragma GCC unroll 8
  for (size_t i = 0; i < scopes; ++i) {
    PERFTRACK_SAMPLE_SCOPE("bench", "sampled");
  }
}
