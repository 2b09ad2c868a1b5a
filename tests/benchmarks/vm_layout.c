// The sample VM, observed in four ways. Where a dispatch loop falls in a cache line can change its
// speed threefold, so this is compiled at several offsets and the table takes the median.
#include <perftrack/perftrack.h>
#include <stdatomic.h>

#include "tests/benchmarks/other_units.h"

#define JOINED(name, layout) name##layout
#define NAMED(name, layout) JOINED(name, layout)

static atomic_uint_fast64_t shared_counts[kOpcodes];

static uint64_t AtomicSteps(void) {
  uint64_t steps = 0;
  for (int i = 0; i < kOpcodes; ++i) steps += shared_counts[i];
  return steps;
}

#define VM_RUN NAMED(RunPlain, LAYOUT)
#define VM_OBSERVE(program, now)
#include "samples/vm/interpreter.h"

#define VM_RUN NAMED(RunCounted, LAYOUT)
#define VM_OBSERVE(program, now) PERFTRACK_NOTE_INDEXED("bench", (now)->opcode, kOpcodeNames)
#include "samples/vm/interpreter.h"

#define VM_RUN NAMED(RunSampled, LAYOUT)
#define VM_OBSERVE(program, now)                                                           \
  PERFTRACK_VM_STEP(kOpcodeNames[(now)->opcode], (now)->function->name, (program)->source, \
                    (now)->line)
#include "samples/vm/interpreter.h"

#define VM_RUN NAMED(RunAtomic, LAYOUT)
#define VM_OBSERVE(program, now) \
  atomic_fetch_add_explicit(&shared_counts[(now)->opcode], 1, memory_order_relaxed)
#include "samples/vm/interpreter.h"

__attribute__((constructor)) static void Register(void) {
  AddVmLayout(NAMED(RunPlain, LAYOUT), NAMED(RunCounted, LAYOUT), NAMED(RunSampled, LAYOUT),
              NAMED(RunAtomic, LAYOUT), AtomicSteps);
}
