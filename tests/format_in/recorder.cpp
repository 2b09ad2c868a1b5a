// Records one of each kind, for the readers' tests and the fuzzers' seeds. With "vanish" it leaves
// its live file behind; with "wait" it exits once its input ends.
#include <unistd.h>

#include <cstdio>
#include <perftrack/perftrack.hpp>
#include <string_view>

namespace {

void Work() {
  PERFTRACK_TIME_SCOPE("Phases", "work");
  PERFTRACK_SAMPLE_SCOPE("Phases", "step");
  PERFTRACK_NOTE_VALUE("GC", -150, "bytes");
  PERFTRACK_NOTE_EVENTS(perftrack::Categories::Methods, 3, "call");
  PERFTRACK_NOTE_EVENT(perftrack::Categories::Fields, "slot");
  PERFTRACK_SAMPLE_SCOPE(perftrack::Categories::Fields, "slot");
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view ending = argc > 1 ? argv[1] : "";
  {
    PERFTRACK_TIME_SCOPE("Phases", "main");
    Work();
  }
  PERFTRACK_NOTE_EVENT("Runs", "done");
  if (ending == "vanish") _exit(0);
  if (ending == "wait") std::getchar();
}
