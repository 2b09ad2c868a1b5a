// The interpreter's loop. Define VM_RUN as its name and VM_OBSERVE(program, instruction) as what to
// do at each step, then include this file; it may be included again with other definitions.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vm.h"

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
  for (const struct Instruction* next = &program->code[program->main->start];;) {
    const struct Instruction* now = next++;
    VM_OBSERVE(program, now);
    switch (now->opcode) {
      case kPush:
        *top++ = (uint64_t)now->operand;
        break;
      case kLoad:
        *top++ = locals[now->operand];
        break;
      case kStore:
        locals[now->operand] = *--top;
        break;
      case kDup:
        top[0] = top[-1];
        ++top;
        break;
      case kAdd:
        --top;
        top[-1] += *top;
        break;
      case kSub:
        --top;
        top[-1] -= *top;
        break;
      case kMul:
        --top;
        top[-1] *= *top;
        break;
      case kLess:
        --top;
        top[-1] = (int64_t)top[-1] < (int64_t)*top;
        break;
      case kNot:
        top[-1] = top[-1] == 0;
        break;
      case kJump:
        next = &program->code[now->operand];
        break;
      case kIf:
        if (*--top != 0) next = &program->code[now->operand];
        break;
      case kCall:
        if (depth == kDeepest) {
          fprintf(stderr, "tinyvm: %s:%d: calls are too deep\n", program->source, now->line);
          exit(2);
        }
        frames[depth].next = next;
        frames[depth++].locals = locals;
        locals = top - now->arity;
        next = &program->code[now->operand];
        break;
      case kReturn:
        if (depth == 0) return (int64_t)top[-1];
        locals[0] = top[-1];
        top = locals + 1;
        next = frames[--depth].next;
        locals = frames[depth].locals;
        break;
      case kPrint:
        printf("%" PRId64 "\n", (int64_t) * --top);
        break;
      case kOpcodes:
        __builtin_unreachable();
    }
  }
}

#undef VM_RUN
#undef VM_OBSERVE
