// The machine, observed in each way. Where a dispatch loop falls in a cache line changes its speed,
// so this is compiled at several offsets and the table takes the median.
#include <perftrack/perftrack.h>
#include <stdatomic.h>

#include "tests/benchmarks/vm/vm.h"

static const char* const kNames[kOpcodes] = {
    "move",      "load constant", "add",          "multiply",   "modulo", "new table", "get field",
    "set field", "jump",          "jump if less", "count down", "call",   "return"};

static atomic_uint_fast64_t shared_counts[kOpcodes];

static uint64_t AtomicSteps(void) {
  uint64_t steps = 0;
  for (int i = 0; i < kOpcodes; ++i) steps += shared_counts[i];
  return steps;
}

#define RUN RunPlain
#define OBSERVE()
#include "tests/benchmarks/vm/loop.h"

#define RUN RunCounted
#define OBSERVE() PERFTRACK_NOTE_INDEXED("counted", now.opcode, kNames)
#include "tests/benchmarks/vm/loop.h"

#define RUN RunStepped
#define OBSERVE() \
  PERFTRACK_VM_STEP(kNames[now.opcode], function->name, "program", (int)(next - function->code))
#include "tests/benchmarks/vm/loop.h"

#define RUN RunAtomic
#define OBSERVE() atomic_fetch_add_explicit(&shared_counts[now.opcode], 1, memory_order_relaxed)
#include "tests/benchmarks/vm/loop.h"

#define RUN RunMarked
#define OBSERVE() PERFTRACK_SAMPLE_INDEXED("timed", now.opcode, kNames)
#include "tests/benchmarks/vm/loop.h"

static int64_t RunTimed(const struct Function* function, int64_t argument) {
  PERFTRACK_SAMPLE_SCOPE("vm", "run");
  return RunMarked(function, argument);
}

__attribute__((constructor)) static void Register(void) {
  static const struct VmLayout layout = {
      .plain = RunPlain,
      .counted = RunCounted,
      .stepped = RunStepped,
      .timed = RunTimed,
      .atomic = RunAtomic,
      .atomic_steps = AtomicSteps,
  };
  AddVmLayout(&layout);
}
