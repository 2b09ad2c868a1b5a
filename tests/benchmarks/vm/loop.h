// The machine's loop. Define RUN as its name, and OBSERVE() as what to do before the instruction
// `now` of `function`. Then include this file, as often as needed.
#include "tests/benchmarks/vm/vm.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators.
#define DISPATCH() \
  now = *next++;   \
  OBSERVE();       \
  goto* labels[now.opcode]
#define BOTH_INTEGERS() (r[now.b].tag == kInteger && r[now.c].tag == kInteger)
#define ARITHMETIC(op)                                        \
  if (__builtin_expect(BOTH_INTEGERS(), 1)) {                 \
    r[now.a].integer = r[now.b].integer op r[now.c].integer;  \
    r[now.a].tag = kInteger;                                  \
  } else {                                                    \
    r[now.a].real = ToFloat(&r[now.b]) op ToFloat(&r[now.c]); \
    r[now.a].tag = kFloat;                                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

// Computed gotos are an extension.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"

__attribute__((noinline)) static int64_t RUN(const struct Function* function, int64_t argument) {
  static const void* const labels[kOpcodes] = {&&move,   &&load_constant, &&add,        &&multiply,
                                               &&modulo, &&new_table,     &&get_field,  &&set_field,
                                               &&jump,   &&jump_if_less,  &&count_down, &&call,
                                               &&leave};
  enum { kDeepest = 16, kMostRegisters = 16 };
  struct Frame {
    const struct Function* function;
    const struct Instruction* next;
    struct Value* registers;
  } frames[kDeepest];
  struct Value stack[(kDeepest + 1) * kMostRegisters] = {{kInteger, .integer = argument}};

  int depth = 0;
  struct Value* r = stack;
  const struct Instruction* next = function->code;
  struct Instruction now;
  DISPATCH();

move:
  Copy(&r[now.a], &r[now.b]);
  DISPATCH();
load_constant:
  Copy(&r[now.a], &function->constants[now.b]);
  DISPATCH();
add:
  ARITHMETIC(+);
  DISPATCH();
multiply:
  ARITHMETIC(*);
  DISPATCH();
modulo:
  if (!BOTH_INTEGERS() || r[now.c].integer <= 0) Fail("bad modulus");
  r[now.a].integer = r[now.b].integer % r[now.c].integer;
  r[now.a].tag = kInteger;
  DISPATCH();
new_table:
  r[now.a].table = NewTable(now.b);
  r[now.a].tag = kTable;
  DISPATCH();
get_field:
  if (r[now.b].tag != kTable) Fail("not a table");
  Copy(&r[now.a], GetField(r[now.b].table, function->constants[now.c].string));
  DISPATCH();
set_field:
  if (r[now.a].tag != kTable) Fail("not a table");
  SetField(r[now.a].table, function->constants[now.b].string, &r[now.c]);
  DISPATCH();
jump:
  next = function->code + now.a;
  DISPATCH();
jump_if_less:
  if (BOTH_INTEGERS() ? r[now.b].integer < r[now.c].integer
                      : ToFloat(&r[now.b]) < ToFloat(&r[now.c])) {
    next = function->code + now.a;
  }
  DISPATCH();
count_down:
  if (r[now.b].tag != kInteger) Fail("not an integer");
  if (--r[now.b].integer > 0) next = function->code + now.a;
  DISPATCH();
call:
  if (r[now.a].tag != kFunction) Fail("not a function");
  if (depth == kDeepest) Fail("calls are too deep");
  frames[depth++] = (struct Frame){function, next, r};
  function = r[now.a].function;
  next = function->code;
  r += now.a + 1;
  DISPATCH();
leave:
  if (depth == 0) return r[now.a].integer;
  Copy(r - 1, &r[now.a]);
  --depth;
  function = frames[depth].function;
  next = frames[depth].next;
  r = frames[depth].registers;
  DISPATCH();
}

#pragma GCC diagnostic pop
#undef RUN
#undef OBSERVE
