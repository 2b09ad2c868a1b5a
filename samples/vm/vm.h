// A small stack machine. The format of its programs is described in fib.vm.
#ifndef SAMPLES_VM_VM_H_
#define SAMPLES_VM_VM_H_

#include <stdint.h>

enum Operand { kNoOperand, kNumber, kLocal, kLabel, kFunction };

// X(constant, name, operand, values taken, values left). A call also takes its arguments.
#define VM_OPCODES(X)                    \
  X(kPush, "push", kNumber, 0, 1)        \
  X(kLoad, "load", kLocal, 0, 1)         \
  X(kStore, "store", kLocal, 1, 0)       \
  X(kDup, "dup", kNoOperand, 1, 2)       \
  X(kAdd, "add", kNoOperand, 2, 1)       \
  X(kSub, "sub", kNoOperand, 2, 1)       \
  X(kMul, "mul", kNoOperand, 2, 1)       \
  X(kLess, "less", kNoOperand, 2, 1)     \
  X(kNot, "not", kNoOperand, 1, 1)       \
  X(kJump, "jump", kLabel, 0, 0)         \
  X(kIf, "if", kLabel, 1, 0)             \
  X(kCall, "call", kFunction, 0, 1)      \
  X(kReturn, "return", kNoOperand, 1, 0) \
  X(kPrint, "print", kNoOperand, 1, 0)

#define VM_CONSTANT(constant, name, operand, taken, left) constant,
enum Opcode { VM_OPCODES(VM_CONSTANT) kOpcodes };

#define VM_NAME(constant, name, operand, taken, left) name,
static const char* const kOpcodeNames[kOpcodes] = {VM_OPCODES(VM_NAME)};

enum { kLongestName = 63, kMostInstructions = 65536, kMostSymbols = 4096, kFrameSize = 32 };

// A function or a label.
struct Symbol {
  char name[kLongestName + 1];
  const struct Symbol* scope;  // A label's function.
  int start;                   // -1 until it is defined.
  int arity;
};

struct Instruction {
  enum Opcode opcode;
  int line;
  int64_t operand;  // For a jump or a call, the place of its target.
  int arity;        // Of a call.
  const struct Symbol* function;
};

struct Program {
  char source[kLongestName + 1];
  const struct Symbol* main;
  int size;
  int symbol_count;
  struct Instruction code[kMostInstructions];
  struct Symbol symbols[kMostSymbols];
};

#ifdef __cplusplus
extern "C" {
#endif

// Checks the program, so that running it needs no checks but that of the call depth. It exits with
// a message if the file is wrong.
void LoadProgram(const char* path, struct Program* program);

#ifdef __cplusplus
}
#endif

#endif  // SAMPLES_VM_VM_H_
