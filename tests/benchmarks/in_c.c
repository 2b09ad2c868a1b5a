#include <perftrack/perftrack.h>
#include <stdatomic.h>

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

static atomic_uint_fast64_t shared_counts[kOpcodes];

uint64_t AtomicSteps(void) {
  uint64_t steps = 0;
  for (int i = 0; i < kOpcodes; ++i) steps += shared_counts[i];
  return steps;
}

#define VM_RUN RunPlain
#define VM_OBSERVE(program, now)
#include "samples/vm/interpreter.h"

#define VM_RUN RunCounted
#define VM_OBSERVE(program, now) PERFTRACK_NOTE_INDEXED("bench", (now)->opcode, kOpcodeNames)
#include "samples/vm/interpreter.h"

#define VM_RUN RunSampled
#define VM_OBSERVE(program, now)                                                           \
  PERFTRACK_VM_STEP(kOpcodeNames[(now)->opcode], (now)->function->name, (program)->source, \
                    (now)->line)
#include "samples/vm/interpreter.h"

#define VM_RUN RunAtomic
#define VM_OBSERVE(program, now) \
  atomic_fetch_add_explicit(&shared_counts[(now)->opcode], 1, memory_order_relaxed)
#include "samples/vm/interpreter.h"
