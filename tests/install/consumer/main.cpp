#include <perftrack/perftrack.hpp>

int main(int argc, char**) {
  for (int i = 0; i < 3; ++i) PERFTRACK_NOTE_EVENT("GC", "generation ", argc);
  perftrack::DumpStats();
}
