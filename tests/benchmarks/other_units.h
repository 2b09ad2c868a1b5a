// Benchmarked code that is compiled another way: as C, or without optimisation.
#ifndef TESTS_BENCHMARKS_OTHER_UNITS_H_
#define TESTS_BENCHMARKS_OTHER_UNITS_H_

#include <stddef.h>

#include "samples/vm/vm.h"

#ifdef __cplusplus
extern "C" {
#endif

// All record in category "bench".
void NoteUnoptimised(size_t events);
void NoteKeyUnoptimised(const char* key);
void NoteConstantInC(size_t events);
void NoteKeyInC(const char* key);
void NotePrintfInC(const char* key);
void NoteValuesInC(const int64_t* values, size_t count);
void TimeInC(size_t scopes);

// The sample VM, observed in four ways.
int64_t RunPlain(const struct Program* program, const int64_t* arguments);
int64_t RunCounted(const struct Program* program, const int64_t* arguments);
int64_t RunSampled(const struct Program* program, const int64_t* arguments);
int64_t RunAtomic(const struct Program* program, const int64_t* arguments);
uint64_t AtomicSteps(void);

#ifdef __cplusplus
}
#endif

#endif  // TESTS_BENCHMARKS_OTHER_UNITS_H_
