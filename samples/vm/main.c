// tinyvm: runs a program, writes its profile to stderr, and exits with what its main returns.
#include <getopt.h>
#include <perftrack/perftrack.h>

#include "vm.h"

static int previous_opcode = -1;

// The commonest pairs are the candidates for superinstructions.
static void CountPair(enum Opcode opcode) {
  if (previous_opcode >= 0) {
    PERFTRACK_NOTE_PAIR("Opcode pairs", previous_opcode, opcode, kOpcodeNames);
  }
  previous_opcode = (int)opcode;
}

#define SAMPLE(program, now)                                                               \
  PERFTRACK_VM_STEP(kOpcodeNames[(now)->opcode], (now)->function->name, (program)->source, \
                    (now)->line)

#define VM_RUN RunSampled
#define VM_OBSERVE SAMPLE
#include "interpreter.h"

#define VM_RUN RunWithPairs
#define VM_OBSERVE(program, now) \
  SAMPLE(program, now);          \
  CountPair((now)->opcode)
#include "interpreter.h"

#define VM_RUN RunSteps
#define VM_OBSERVE(program, now) PERFTRACK_SAMPLE_INDEXED("Opcodes", (now)->opcode, kOpcodeNames)
#include "interpreter.h"

// The end of this scope is where the last step's time ends.
static int64_t RunTimed(const struct Program* program, const int64_t* arguments) {
  PERFTRACK_SAMPLE_SCOPE("VM", "run");
  return RunSteps(program, arguments);
}

static _Noreturn void Fail(const char* cause) {
  fprintf(stderr,
          "tinyvm: %s\n"
          "usage: tinyvm [--functions] [--lines] [--instructions] [--pairs | --time] [--rate N] "
          "FILE [NUMBER...]\n",
          cause);
  exit(2);
}

static int64_t Number(const char* text) {
  char* end = NULL;
  const int64_t number = strtoll(text, &end, 10);
  if (end == text || *end != '\0') Fail("expected a whole number");
  return number;
}

int main(int argc, char** argv) {
  static const struct option options[] = {
      {"functions", no_argument, NULL, PERFTRACK_VM_FUNCTIONS},
      {"lines", no_argument, NULL, PERFTRACK_VM_LINES},
      {"instructions", no_argument, NULL, PERFTRACK_VM_INSTRUCTIONS},
      {"pairs", no_argument, NULL, 'p'},
      {"time", no_argument, NULL, 't'},
      {"rate", required_argument, NULL, 'r'},
      {NULL, 0, NULL, 0}};
  unsigned tables = 0;
  int mode = 0;
  for (int option = 0; (option = getopt_long(argc, argv, "+", options, NULL)) != -1;) {
    if (option == '?') Fail("wrong options");
    if (option == 'p' || option == 't') {
      mode = option;
    } else if (option != 'r') {
      tables |= (unsigned)option;
    } else if (perftrack_set_vm_rate(Number(optarg)) != 0) {
      Fail(perftrack_last_error());
    }
  }
  if (optind == argc) Fail("no program is given");

  static struct Program program;
  LoadProgram(argv[optind++], &program);
  if (argc - optind != program.main->arity) Fail("main takes another number of arguments");
  int64_t arguments[kFrameSize];
  for (int i = 0; optind + i < argc; ++i) arguments[i] = Number(argv[optind + i]);

  const int64_t status = (mode == 'p'   ? RunWithPairs
                          : mode == 't' ? RunTimed
                                        : RunSampled)(&program, arguments);
  fflush(stdout);
  if (mode == 'p') {
    perftrack_dump_stats(stderr);
  } else if (mode == 't') {
    perftrack_dump_profile(stderr);
  } else {
    perftrack_dump_vm_tables(stderr, tables != 0 ? tables : ~0U);
  }
  return (int)(status & 0xff);
}
