// Reads and checks a program.
#define _POSIX_C_SOURCE 200809L  // NOLINT(bugprone-reserved-identifier)

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "vm.h"

#define VM_SHAPE(constant, name, operand, taken, left) {operand, taken, left},
static const struct {
  enum Operand operand;
  int taken;
  int left;
} kShapes[kOpcodes] = {VM_OPCODES(VM_SHAPE)};

struct Loader {
  const char* path;
  struct Program* program;
  int text_line;
  int source_line;
  struct Symbol* function;
  int values;    // On the stack, above the arguments.
  int falls_on;  // Whether control can reach the next instruction.
};

static _Noreturn void Fail(const struct Loader* loader, const char* cause) {
  fprintf(stderr, "tinyvm: %s:%d: %s\n", loader->path, loader->text_line, cause);
  exit(2);
}

static const char* const kSpace = " \t\r\n";

static const char* TakeName(const struct Loader* loader) {
  const char* name = strtok(NULL, kSpace);
  if (name == NULL || strlen(name) > kLongestName)
    Fail(loader, "expected a name of up to 63 bytes");
  return name;
}

static int64_t TakeNumber(const struct Loader* loader, int64_t low, int64_t high) {
  const char* text = strtok(NULL, kSpace);
  char* end = NULL;
  errno = 0;
  const int64_t number = text != NULL ? strtoll(text, &end, 10) : 0;
  if (text == NULL || *end != '\0') Fail(loader, "expected a whole number");
  if (errno != 0 || number < low || number > high) Fail(loader, "the number is out of range");
  return number;
}

static struct Symbol* FindSymbol(struct Loader* loader, const struct Symbol* scope,
                                 const char* name) {
  struct Program* program = loader->program;
  for (int i = 0; i < program->symbol_count; ++i) {
    struct Symbol* symbol = &program->symbols[i];
    if (symbol->scope == scope && strcmp(symbol->name, name) == 0) return symbol;
  }
  if (program->symbol_count == kMostSymbols) Fail(loader, "too many functions and labels");
  struct Symbol* symbol = &program->symbols[program->symbol_count++];
  *symbol = (struct Symbol){.scope = scope, .start = -1};
  snprintf(symbol->name, sizeof symbol->name, "%s", name);
  return symbol;
}

static struct Symbol* Define(struct Loader* loader, const struct Symbol* scope) {
  struct Symbol* symbol = FindSymbol(loader, scope, TakeName(loader));
  if (symbol->start >= 0) Fail(loader, "the name is defined twice");
  if (loader->values != 0) Fail(loader, "values are left on the stack");
  symbol->start = loader->program->size;
  loader->falls_on = 1;
  return symbol;
}

static void EndFunction(const struct Loader* loader) {
  if (loader->falls_on) Fail(loader, "the function before this does not end in return or jump");
}

static void ReadInstruction(struct Loader* loader, enum Opcode opcode) {
  struct Program* program = loader->program;
  if (program->size == kMostInstructions) Fail(loader, "too many instructions");
  struct Instruction* added = &program->code[program->size++];
  *added = (struct Instruction){opcode, loader->source_line, 0, 0, loader->function};
  const enum Operand operand = kShapes[opcode].operand;
  if (operand == kNumber) added->operand = TakeNumber(loader, INT64_MIN, INT64_MAX);
  if (operand == kLocal) added->operand = TakeNumber(loader, 0, loader->function->arity - 1);
  if (operand == kLabel) {
    added->operand = FindSymbol(loader, loader->function, TakeName(loader)) - program->symbols;
  }
  if (operand == kFunction) {
    const struct Symbol* callee = FindSymbol(loader, NULL, TakeName(loader));
    if (callee->start < 0) Fail(loader, "a function must be defined before it is called");
    added->operand = callee->start;
    added->arity = callee->arity;
  }

  loader->values -= kShapes[opcode].taken + added->arity;
  if (loader->values < 0) Fail(loader, "too few values are on the stack");
  loader->values += kShapes[opcode].left;
  if (loader->values > kFrameSize / 2) Fail(loader, "too many values are on the stack");
  if (operand == kLabel && loader->values != 0) Fail(loader, "a jump leaves values on the stack");
  loader->falls_on = opcode != kJump && opcode != kReturn;
}

static void ReadLine(struct Loader* loader, char* text) {
  text[strcspn(text, "#")] = '\0';
  const char* word = strtok(text, kSpace);
  if (word == NULL) return;
  int opcode = 0;
  while (opcode < kOpcodes && strcasecmp(word, kOpcodeNames[opcode]) != 0) ++opcode;
  if (strcasecmp(word, "source") == 0) {
    snprintf(loader->program->source, sizeof loader->program->source, "%s", TakeName(loader));
  } else if (strcasecmp(word, "function") == 0) {
    EndFunction(loader);
    loader->function = Define(loader, NULL);
    loader->function->arity = (int)TakeNumber(loader, 0, kFrameSize / 2);
  } else if (loader->function == NULL) {
    Fail(loader, "expected source or function");
  } else if (strcasecmp(word, "line") == 0) {
    loader->source_line = (int)TakeNumber(loader, 1, INT32_MAX);
  } else if (strcasecmp(word, "label") == 0) {
    Define(loader, loader->function);
  } else if (opcode < kOpcodes) {
    ReadInstruction(loader, (enum Opcode)opcode);
  } else {
    Fail(loader, "unknown instruction");
  }
  if (strtok(NULL, kSpace) != NULL) Fail(loader, "expected the end of the line");
}

void LoadProgram(const char* path, struct Program* program) {
  struct Loader loader = {.path = path, .program = program};
  FILE* file = fopen(path, "r");
  if (file == NULL) Fail(&loader, strerror(errno));
  program->size = program->symbol_count = 0;
  snprintf(program->source, sizeof program->source, "%s", path);
  char* text = NULL;
  for (size_t room = 0; getline(&text, &room, file) >= 0;) {
    ++loader.text_line;
    ReadLine(&loader, strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text);
  }
  free(text);
  fclose(file);
  EndFunction(&loader);

  program->main = FindSymbol(&loader, NULL, "main");
  if (program->main->start < 0) Fail(&loader, "there is no function main");
  for (struct Instruction* jump = program->code; jump != program->code + program->size; ++jump) {
    if (kShapes[jump->opcode].operand != kLabel) continue;
    jump->operand = program->symbols[jump->operand].start;
    if (jump->operand < 0) Fail(&loader, "a label is used but never defined");
  }
}
