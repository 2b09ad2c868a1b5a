// Calls exit() from a signal handler that has interrupted malloc. A real malloc would then wait for
// its own lock for ever. This one ends the process with status 3.
#include <perftrack/perftrack.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier): glibc's own names for these.
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* memory, size_t size);
void* __libc_memalign(size_t alignment, size_t size);
void __libc_free(void* memory);
// NOLINTEND(bugprone-reserved-identifier)

static volatile sig_atomic_t is_locked;

static void Enter(void) {
  if (is_locked) _exit(3);
}

void* malloc(size_t size) { return Enter(), __libc_malloc(size); }
void* calloc(size_t count, size_t size) { return Enter(), __libc_calloc(count, size); }
void* realloc(void* memory, size_t size) { return Enter(), __libc_realloc(memory, size); }
void* aligned_alloc(size_t to, size_t size) { return Enter(), __libc_memalign(to, size); }
void free(void* memory) {
  if (memory != NULL) Enter();
  __libc_free(memory);
}

// NOLINTNEXTLINE(bugprone-signal-handler): many servers do this.
static void Quit(int number) { exit(number == SIGTERM ? 0 : 1); }

int main(void) {
  for (int i = 0; i < 20000; ++i) PERFTRACK_NOTE_EVENTF("Keys", "key %d", i);
  PERFTRACK_NOTE_VALUE("Sizes", 5, "value");
  signal(SIGTERM, Quit);
  is_locked = 1;
  raise(SIGTERM);
  return 1;
}
