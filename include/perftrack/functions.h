// The functions of the recorder, for C99 and C++11. Any thread may call them.
#ifndef PERFTRACK_FUNCTIONS_H_
#define PERFTRACK_FUNCTIONS_H_

#include <perftrack/detail/attributes.h>
#include <stdint.h>
#include <stdio.h>

PERFTRACK_EXTERN_ void perftrack_set_tracking(int on) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_is_tracking(void) PERFTRACK_NOEXCEPT_;
// Whether tracking is on, and some loaded code has recording compiled in.
PERFTRACK_EXTERN_ int perftrack_is_recording(void) PERFTRACK_NOEXCEPT_;

// The clock that timers read. <perftrack/clock.hpp> describes it.
PERFTRACK_EXTERN_ uint64_t perftrack_read_cycles(void) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ double perftrack_cycles_per_second(void) PERFTRACK_NOEXCEPT_;

// The functions below return 0; or else -1, and leave a message for perftrack_last_error.
PERFTRACK_EXTERN_ int perftrack_set_vm_rate(int64_t rate) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_set_cost(const char* category, double seconds) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_reset(void) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_save(const char* path) PERFTRACK_NOEXCEPT_;
// Saves and resets as one step, so that the files add up to exactly what was recorded. If the file
// cannot be created, nothing is reset.
PERFTRACK_EXTERN_ int perftrack_save_and_reset(const char* path) PERFTRACK_NOEXCEPT_;
// Takes a snapshot to find one key's count, so it suits tests and not loops.
PERFTRACK_EXTERN_ int perftrack_count(const char* category, const char* key,
                                      uint64_t* count) PERFTRACK_NOEXCEPT_;

// A null `out` is stdout.
PERFTRACK_EXTERN_ int perftrack_dump_stats(FILE* out) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_dump_profile(FILE* out) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_dump_distributions(FILE* out) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_dump_vm_profile(FILE* out) PERFTRACK_NOEXCEPT_;

// `tables` is any of these, joined with |.
enum { PERFTRACK_VM_FUNCTIONS = 1, PERFTRACK_VM_LINES = 2, PERFTRACK_VM_INSTRUCTIONS = 4 };
PERFTRACK_EXTERN_ int perftrack_dump_vm_tables(FILE* out, unsigned tables) PERFTRACK_NOEXCEPT_;

// Why this thread's last failing call failed. The text lasts until its next one.
PERFTRACK_EXTERN_ const char* perftrack_last_error(void) PERFTRACK_NOEXCEPT_;

// The rest is for the inline code of <perftrack/basics.hpp>. Its names come with their sizes, and
// need no zero at their ends.
PERFTRACK_EXTERN_ int perftrack_set_cost_sized(const char* category, size_t category_size,
                                               double seconds) PERFTRACK_NOEXCEPT_;

// The text that perftrack_dump_stats would print. It lasts until it is freed.
struct perftrack_report {
  const char* text;
  size_t size;
};
PERFTRACK_EXTERN_ int perftrack_report_stats(struct perftrack_report** report) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ void perftrack_report_free(struct perftrack_report* report) PERFTRACK_NOEXCEPT_;

// Growth since the start of a watch. A null `key` gives the category's total. perftrack_watch_count
// fails while recording is off, or if PERFTRACK leaves the category out.
struct perftrack_watch;
PERFTRACK_EXTERN_ int perftrack_watch_start(struct perftrack_watch** watch) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ int perftrack_watch_count(const struct perftrack_watch* watch,
                                            const char* category, size_t category_size,
                                            const char* key, size_t key_size,
                                            uint64_t* count) PERFTRACK_NOEXCEPT_;
PERFTRACK_EXTERN_ void perftrack_watch_free(struct perftrack_watch* watch) PERFTRACK_NOEXCEPT_;

#endif  // PERFTRACK_FUNCTIONS_H_
