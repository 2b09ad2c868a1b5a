#include <perftrack/perftrack.h>

int main(int argc, char** argv) {
  (void)argv;
  for (int i = 0; i < 3; ++i) PERFTRACK_NOTE_EVENTF("GC", "generation %d", argc);
  return perftrack_dump_stats(stdout);
}
