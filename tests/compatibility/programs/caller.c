// A C program that records, and calls a C++ library.
#include <perftrack/perftrack.h>

void PassException(void);

int main(void) {
  PERFTRACK_NOTE_EVENT("Calls", "library");
  PassException();
  // This failure is an exception inside the recorder.
  return perftrack_set_vm_rate(0) == -1 ? 0 : 1;
}
