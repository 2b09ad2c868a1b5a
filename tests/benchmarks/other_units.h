// Benchmarked code that is compiled another way: as C, or without optimisation.
#ifndef TESTS_BENCHMARKS_OTHER_UNITS_H_
#define TESTS_BENCHMARKS_OTHER_UNITS_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// All record in category "bench".
void NoteUnoptimised(size_t events);
void NoteKeyUnoptimised(const char* key);
void NoteValuesUnoptimised(const int64_t* values, size_t count);
void TimeUnoptimised(size_t scopes);
void SampleUnoptimised(size_t scopes);
void NoteConstantInC(size_t events);
void NoteKeyInC(const char* key);
void NotePrintfInC(const char* key);
void NoteValuesInC(const int64_t* values, size_t count);
void TimeInC(size_t scopes);
void SampleInC(size_t scopes);

#ifdef __cplusplus
}
#endif

#endif  // TESTS_BENCHMARKS_OTHER_UNITS_H_
