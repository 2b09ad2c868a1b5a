// Succeeds if the processor's counter rises.
#include <perftrack/detail/targets.h>
#include <perftrack/detail/ticks.h>

int main(void) {
  const uint64_t start = perftrack_read_ticks();
  for (long i = 0; i < 1000000000; ++i) {
    perftrack_fence();
    if (perftrack_read_ticks() > start) return !perftrack_ticks_are_steady();
  }
  return 1;
}
