// A register machine in the manner of Lua's, so that a step costs what a real interpreter's does:
// values are tagged, every operand is checked, and tables are allocated and hashed.
#ifndef TESTS_BENCHMARKS_VM_VM_H_
#define TESTS_BENCHMARKS_VM_VM_H_

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// R is the running function's registers, and K its constants.
enum Opcode {
  kMove,          // R[a] = R[b]
  kLoadConstant,  // R[a] = K[b]
  kAdd,           // R[a] = R[b] + R[c]
  kMultiply,      // R[a] = R[b] * R[c]
  kModulo,        // R[a] = R[b] % R[c]
  kNewTable,      // R[a] = {}, with room for b fields, a power of two
  kGetField,      // R[a] = R[b][K[c]]
  kSetField,      // R[a][K[b]] = R[c]
  kJump,          // Go to a.
  kJumpIfLess,    // Go to a if R[b] < R[c].
  kCountDown,     // Go to a if --R[b] > 0.
  kCall,          // R[a] = R[a](R[a + 1])
  kReturn,        // Return R[a].
  kOpcodes,
};

enum Tag { kNil, kInteger, kFloat, kString, kTable, kFunction };

// Equal strings are one object.
struct String {
  const char* text;
  uint32_t hash;
};

struct Value {
  enum Tag tag;
  union {
    int64_t integer;
    double real;
    const struct String* string;
    struct Table* table;
    const struct Function* function;
  };
};

// Field by field, as they were written. One wide load would stall until both stores were done.
static inline void Copy(struct Value* to, const struct Value* from) {
  to->integer = from->integer;
  to->tag = from->tag;
}

struct Instruction {
  uint8_t opcode, a, b, c;
};

struct Function {
  const char* name;
  const struct Instruction* code;
  const struct Value* constants;
};

// The table lasts until a few hundred more have been made. That stands in for a garbage collector.
struct Table* NewTable(uint32_t capacity);
const struct Value* GetField(const struct Table* table, const struct String* key);
void SetField(struct Table* table, const struct String* key, const struct Value* value);

// Ends the process, where a real machine would raise an error.
__attribute__((noreturn)) void Fail(const char* why);
double ToFloat(const struct Value* value);

// The program takes a number of rounds. Each is this many steps, and the rest of it a few more.
extern const struct Function kProgram;
enum { kStepsPerRound = 19, kOtherSteps = 7 };
// What the program must return, worked out without the machine.
int64_t ExpectedResult(int64_t rounds);

// The machine, observed in each way.
typedef int64_t (*RunVm)(const struct Function* function, int64_t argument);
struct VmLayout {
  RunVm plain;
  RunVm counted;  // Into the category "counted".
  RunVm stepped;  // By PERFTRACK_VM_STEP.
  RunVm timed;    // Into the category "timed".
  RunVm atomic;
  uint64_t (*atomic_steps)(void);
};
void AddVmLayout(const struct VmLayout* layout);

#ifdef __cplusplus
}
#endif

#endif  // TESTS_BENCHMARKS_VM_VM_H_
