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

// C calls this one.
typedef int64_t (*RunVm)(const struct Program* program, const int64_t* arguments);
void AddVmLayout(RunVm plain, RunVm counted, RunVm sampled, RunVm atomic,
                 uint64_t (*atomic_steps)(void));

#ifdef __cplusplus
}
#endif

#endif  // TESTS_BENCHMARKS_OTHER_UNITS_H_
