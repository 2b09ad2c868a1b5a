#include "tests/record/from_c.h"

#include <perftrack/perftrack.h>
#include <setjmp.h>

static inline void Helper(const char* key) { PERFTRACK_NOTE_EVENT("c", key); }

void NoteFromC(const char* key) {
  static const char* const names[] = {"shared", NULL};
  PERFTRACK_NOTE_EVENT("c", "shared");
  PERFTRACK_NOTE_EVENTS("c", 10, key);
  PERFTRACK_NOTE_EVENTS("c", -1, key);
  PERFTRACK_NOTE_EVENTF("c", "sha%s", "red");
  PERFTRACK_NOTE_EVENTF("wide", "%2000d", 7);
  for (int i = -1; i < 3; ++i) PERFTRACK_NOTE_INDEXED("c", i, names);
  Helper("a");
  Helper("b");
  Helper(NULL);
  PERFTRACK_NOTE_VALUE("sizes", -7, key);
  PERFTRACK_VM_SAMPLE(100, "add", key, "f.c", 3);
}

void NotePiecesFromC(const char* name, int arity) {
  const char initial = name[0];
  char buffer[4] = {initial};
  PERFTRACK_NOTE_EVENT("pieces", name, "/", arity);
  PERFTRACK_NOTE_EVENT("pieces", "generation ", 1);
  PERFTRACK_NOTE_EVENT("pieces", initial, buffer, UINT64_MAX, " ", 0.5, " ", 0.1F, " ",
                       (_Bool)arity);
  PERFTRACK_NOTE_VALUE("rounded", 99.9, name, arity);
}

void RunScopesInC(int depth, void (*inside)(void)) {
  static const char* const steps[] = {"step"};
  PERFTRACK_PROFILE_FUNCTION();
  PERFTRACK_TIME_SCOPE("t", "depth ", depth);
  PERFTRACK_SAMPLE_SCOPE("t", "sampled");
  PERFTRACK_SAMPLE_INDEXED("t", 0, steps);
  inside();
  if (depth == 0) return;
  RunScopesInC(depth - 1, inside);
}

static jmp_buf landing;

// Each level is a call of its own, and the depth varies, so scopes are left at many addresses.
static __attribute__((noinline)) void Descend(int depth, void (*inside)(void)) {
  static const char* const keys[] = {"a", "b", "c"};
  perftrack_timer timer;
  PERFTRACK_TIME_BEGIN(&timer, "jumps", keys[depth % 3]);
  inside();
  if (depth == 0) longjmp(landing, 1);
  if (depth > 0) Descend(depth - 1, inside);
  PERFTRACK_TIME_END(&timer);
}

static __attribute__((noinline)) void JumpOnce(int depth, void (*inside)(void)) {
  if (setjmp(landing) == 0) Descend(depth, inside);
}

static __attribute__((noinline)) void JumpOutOfSampledScope(void) {
  PERFTRACK_SAMPLE_SCOPE("t", "left");
  longjmp(landing, 1);
}

void JumpOverSampledScopes(int jumps, void (*inside)(void)) {
  for (volatile int i = 0; i < jumps; ++i) {
    if (setjmp(landing) == 0) JumpOutOfSampledScope();
  }
  PERFTRACK_SAMPLE_SCOPE("t", "after");
  inside();
}

void JumpOverTimers(int jumps, void (*inside)(void)) {
  for (int i = 0; i < jumps; ++i) JumpOnce(i % 4, inside);
  perftrack_timer outer;
  PERFTRACK_TIME_BEGIN(&outer, "jumps", "outer");
  JumpOnce(1, inside);
  PERFTRACK_TIME_END(&outer);
  PERFTRACK_TIME_END(&outer);
}
