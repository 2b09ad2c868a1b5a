// Records once itself and once in a plug-in that prefers its own symbols, then again while off.
#include <dlfcn.h>
#include <perftrack/perftrack.h>

int main(void) {
  void (*run)(void) = NULL;
  *(void**)&run = dlsym(dlopen("./plugin.so", RTLD_NOW | RTLD_DEEPBIND), "Run");
  for (int round = 0; round < 2; ++round) {
    uint64_t count = 0;
    PERFTRACK_NOTE_EVENT("c", "k");
    run();
    perftrack_count("c", "k", &count);
    printf(round == 0 ? "%d " : "%d", (int)count);
    perftrack_set_tracking(0);
  }
}
