// Every macro, with arguments that nothing else uses. With BARE, the same program without them.
#include <stdio.h>
#ifndef BARE
#include <perftrack/perftrack.h>

static int Helper(void) { return puts("evaluated"); }
#endif

int main(int argc, char** argv) {
  (void)argv;
#ifndef BARE
  static const char* const names[] = {"indexed name"};
  const char* key = argc > 1 ? "key a" : "key b";
  perftrack_timer timer;
  PERFTRACK_TIME_BEGIN(&timer, "secret timer", key);
  if (argc > 9)
    PERFTRACK_NOTE_EVENT("secret", "constant");
  else
    PERFTRACK_NOTE_EVENT("secret", key, argc);
  PERFTRACK_NOTE_EVENTS("secret", Helper(), "bytes");
  PERFTRACK_NOTE_EVENTF("secret", "%d", Helper());
  PERFTRACK_NOTE_INDEXED("secret", argc - 1, names);
  PERFTRACK_NOTE_PAIR("secret pair", argc - 1, 0, names);
  PERFTRACK_PROFILE_FUNCTION();
  PERFTRACK_TIME_SCOPE("secret scope", key, 1.5);
  PERFTRACK_SAMPLE_SCOPE("secret sample", "constant");
  PERFTRACK_SAMPLE_INDEXED("secret step", argc - 1, names);
  PERFTRACK_NOTE_VALUE("secret", 2.0, "real");
  PERFTRACK_NOTE_VALUE("secret", Helper(), "value");
  PERFTRACK_VM_STEP("secret op", "f", "file", argc);
  PERFTRACK_VM_SAMPLE(2, "secret op", "f", "file", argc);
  PERFTRACK_TIME_END(&timer);
#endif
  return argc - 1;
}
