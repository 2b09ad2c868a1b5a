// The processor's own counter, where it has one that user code may read.
#ifndef PERFTRACK_DETAIL_TICKS_H_
#define PERFTRACK_DETAIL_TICKS_H_

#include <perftrack/detail/attributes.h>
#include <stdint.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

// Whether the counter runs at one rate, whatever the processor's speed and sleep state.
PERFTRACK_INLINE_ int perftrack_ticks_are_steady(void) {
#if defined(__x86_64__)
  unsigned eax, ebx, ecx, edx;
  return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) && (edx >> 8 & 1);
#elif defined(__aarch64__) || defined(__powerpc__)
  return 1;
#else
  return 0;
#endif
}

PERFTRACK_INLINE_ uint64_t perftrack_read_ticks(void) {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  uint64_t ticks;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#elif defined(__powerpc__)
  return __builtin_ppc_get_timebase();
#else
  return 0;
#endif
}

#endif  // PERFTRACK_DETAIL_TICKS_H_
