// The interpreter's loop. Define VM_RUN as its name and VM_OBSERVE(program, instruction) as what to
// do at each step, then include this file; it may be included again with other definitions.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vm.h"

// Each instruction jumps straight to the next one's code, as in Lua and CPython.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
// NOLINTNEXTLINE(bugprone-macro-parentheses): it names a label.
#define VM_CODE(constant, name, operand, taken, left) &&constant##Code,
#define VM_NEXT()           \
  now = next++;             \
  VM_OBSERVE(program, now); \
  goto* codes[now->opcode]

// Returns what main returns.
int64_t VM_RUN(const struct Program* program, const int64_t* arguments);
int64_t VM_RUN(const struct Program* program, const int64_t* arguments) {
  enum { kDeepest = 100000 };
  static struct {
    const struct Instruction* next;
    uint64_t* locals;
  } frames[kDeepest];
  static uint64_t stack[(kDeepest + 1) * kFrameSize];

  int depth = 0;
  uint64_t* locals = stack;
  uint64_t* top = stack + program->main->arity;  // One past the last value.
  memcpy(stack, arguments, sizeof *stack * (size_t)program->main->arity);
  const struct Instruction* next = &program->code[program->main->start];
  const struct Instruction* now = NULL;
  static const void* const codes[kOpcodes] = {VM_OPCODES(VM_CODE)};
  VM_NEXT();

kPushCode:
  *top++ = (uint64_t)now->operand;
  VM_NEXT();
kLoadCode:
  *top++ = locals[now->operand];
  VM_NEXT();
kStoreCode:
  locals[now->operand] = *--top;
  VM_NEXT();
kDupCode:
  top[0] = top[-1];
  ++top;
  VM_NEXT();
kAddCode:
  --top;
  top[-1] += *top;
  VM_NEXT();
kSubCode:
  --top;
  top[-1] -= *top;
  VM_NEXT();
kMulCode:
  --top;
  top[-1] *= *top;
  VM_NEXT();
kLessCode:
  --top;
  top[-1] = (int64_t)top[-1] < (int64_t)*top;
  VM_NEXT();
kNotCode:
  top[-1] = top[-1] == 0;
  VM_NEXT();
kJumpCode:
  next = &program->code[now->operand];
  VM_NEXT();
kIfCode:
  if (*--top != 0) next = &program->code[now->operand];
  VM_NEXT();
kCallCode:
  if (depth == kDeepest) {
    fprintf(stderr, "tinyvm: %s:%d: calls are too deep\n", program->source, now->line);
    exit(2);
  }
  frames[depth].next = next;
  frames[depth++].locals = locals;
  locals = top - now->arity;
  next = &program->code[now->operand];
  VM_NEXT();
kReturnCode:
  if (depth == 0) return (int64_t)top[-1];
  locals[0] = top[-1];
  top = locals + 1;
  next = frames[--depth].next;
  locals = frames[depth].locals;
  VM_NEXT();
kPrintCode:
  printf("%" PRId64 "\n", (int64_t) * --top);
  VM_NEXT();
}

#pragma GCC diagnostic pop
#undef VM_RUN
#undef VM_OBSERVE
