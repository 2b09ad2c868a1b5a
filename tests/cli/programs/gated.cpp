// A program for the gate to judge. Its argument says how it departs from "base".
#include <cstdlib>
#include <perftrack/perftrack.hpp>
#include <string_view>

int main(int argc, char** argv) {
  const std::string_view mode = argc > 1 ? argv[1] : "base";
  if (mode == "silent") return 0;

  const int misses = mode == "misses" ? 900 : mode == "better" ? 5 : 20;
  PERFTRACK_NOTE_EVENTS("Cache", 50'000 - misses, "hit");
  PERFTRACK_NOTE_EVENTS("Cache", misses, "miss");
  if (mode == "abort") std::abort();
  if (mode == "fail") return 3;

  if (mode != "better") PERFTRACK_NOTE_EVENTS("Exceptions", 4, "Oops");
  for (int batch = 0; batch < 10; ++batch) {
    PERFTRACK_NOTE_VALUE("Write", mode == "batches" ? 800 : 100, "bytes");
    PERFTRACK_TIME_SCOPE("Write", "flush");
  }
}
