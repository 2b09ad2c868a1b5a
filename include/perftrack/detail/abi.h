// All that call sites know of the library, for C and C++. docs/architecture.md explains the words.
//
// Programs have these layouts compiled in. Any change to them needs a new version in place of the
// "v1" of every symbol, and a new soname. record/abi.cpp checks the offsets.
#ifndef PERFTRACK_DETAIL_ABI_H_
#define PERFTRACK_DETAIL_ABI_H_

#include <perftrack/detail/attributes.h>
#include <stddef.h>
#include <stdint.h>

// One part of a key, or the category, which always comes first. If `shape` is 0 or more, `value`
// points to that many bytes of text. Otherwise `-shape` is one of the types below.
struct perftrack_piece {
  uint64_t value;
  int64_t shape;
};

enum {
  PERFTRACK_BYTE_ = 1,
  PERFTRACK_CODE_POINT_,
  PERFTRACK_SIGNED_,
  PERFTRACK_UNSIGNED_,
  PERFTRACK_FLOAT_,
  PERFTRACK_DOUBLE_,
  // With these, `value` is null or points to text that ends in a zero byte.
  PERFTRACK_STRING_,
  PERFTRACK_BUILT_IN_,   // The name of one of perftrack::Categories.
  PERFTRACK_TYPE_NAME_,  // A mangled one.
  PERFTRACK_FUNCTION_,   // A __PRETTY_FUNCTION__. The next two pieces are its file and line.
  // A string may fill its array and have no zero byte. So the type of such a piece also holds the
  // array's size: it is PERFTRACK_STRING_ + size * PERFTRACK_TYPES_.
  PERFTRACK_TYPES_ = 16
};

PERFTRACK_INLINE_ struct perftrack_piece perftrack_word(uint64_t value, int64_t type) {
  const struct perftrack_piece piece = {value, -type};
  return piece;
}

PERFTRACK_INLINE_ struct perftrack_piece perftrack_pointer(const void* text, int64_t type) {
  return perftrack_word(PERFTRACK_BITS_(uintptr_t, text), type);
}

// The same numbers as perftrack::Kind.
enum { PERFTRACK_EVENT_, PERFTRACK_VALUE_, PERFTRACK_TIMER_, PERFTRACK_SAMPLED_ };

// What a site's slot holds.
enum {
  PERFTRACK_VARYING_,  // Nothing: the key may differ at each call, so the site has no slot.
  PERFTRACK_COUNTED_,  // The count itself.
  PERFTRACK_INDEXED_,  // The same, in a row of slots with one for each name.
  PERFTRACK_CACHED_    // The key's target, or null.
};

// Each use of a macro has one of these. The library keeps no pointer to it, so that a plug-in can
// be unloaded.
struct perftrack_site {
  uint32_t slot;  // Its index in every thread's slots. At first it is past the end of them all.
  uint8_t kind;
  uint8_t route;
  uint16_t module_id;  // This and the last three fields are the library's.
  const char* module;  // Null for the name of the file that holds this struct.
  // The category of the site's first call, if its text cannot change. The library sets it once it
  // knows the fixed pieces.
  struct perftrack_piece category;
  uint64_t tag;
  const void* fixed;
};

// One thread's slots. The words of the slots follow.
struct perftrack_slots {
  uint64_t size;
};

// A path of nested sampled scopes. The observer reads the one that each thread is in.
struct perftrack_mark {
  uintptr_t anchor;  // The address of a local variable beside its innermost scope.
  uintptr_t step;    // The slot of the latest PERFTRACK_SAMPLE_INDEXED in that scope, or 0.
  uint64_t calls;
};

struct perftrack_thread {
  struct perftrack_mark* mark;
  int64_t vm_countdown;
};

// Where a sampled scope's call came from, and the mark that it led to.
struct perftrack_sampler {
  struct perftrack_mark* outer;
  struct perftrack_mark* mark;
};

// The buckets of one octave of values: 64, and one more where a report's row ends inside a bucket.
struct perftrack_octave {
  uint64_t shift;
  uint64_t edge;
  uint64_t counts[65];
};

struct perftrack_buckets {
  int64_t min;
  uint64_t span;  // Values from `min` on, and below `min + span`, change neither extreme.
  uint64_t sum_low;
  // The newest value is counted in this bucket only when the next one comes, and readers add it
  // themselves. A bucket's address is slow to compute, and a store to it would stall the loads and
  // clock readings that follow.
  uint64_t* newest;
  struct perftrack_octave* octaves[64];  // Of the values from 0 on.
};

// The target of a value or a scope.
struct perftrack_body {
  struct perftrack_sampler last;      // For a scope, its latest call.
  struct perftrack_buckets* buckets;  // Never null. Their span is 0 until there are real ones.
};

// An open timer. Only the library reads any field but `frame`, which is null if it is not running.
struct perftrack_timer {
  void* frame;
  void* target;
  uint64_t serial;
  uint64_t start;
  uint64_t check;
};

// The thread-local perftrack_v1_current has this type. Until a thread first records, it points to
// empty objects, so a site needs no check for null.
struct perftrack_current {
  struct perftrack_slots* slots;
  struct perftrack_thread* thread;
};
PERFTRACK_ENTRY_ void* perftrack_v1_load_current(size_t offset) PERFTRACK_NOEXCEPT_;

PERFTRACK_EXTERN_ unsigned char perftrack_v1_tracking;

// These give the key's target in this thread, or null if there is no more to do. The target of an
// event is its count. `fixed` has a bit for each piece that is the same at every call.
PERFTRACK_ENTRY_ void* perftrack_v1_find(struct perftrack_site* site,
                                         const struct perftrack_piece* pieces, size_t count,
                                         unsigned fixed) PERFTRACK_NOEXCEPT_;
// If a call's category is the one in `site->category`, it may pass only the pieces that vary.
PERFTRACK_ENTRY_ void* perftrack_v1_find_one(struct perftrack_site* site,
                                             struct perftrack_piece only) PERFTRACK_NOEXCEPT_;
PERFTRACK_ENTRY_ void* perftrack_v1_find_two(struct perftrack_site* site,
                                             struct perftrack_piece first,
                                             struct perftrack_piece second) PERFTRACK_NOEXCEPT_;
PERFTRACK_ENTRY_ PERFTRACK_ATTRIBUTE_(format(printf, 3, 4)) void* perftrack_v1_find_printed(
    struct perftrack_site* site, struct perftrack_piece category, const char* format,
    ...) PERFTRACK_NOEXCEPT_;

// Counts for an indexed site that its slots could not serve. `name` gives a null string for an
// index that has no name.
struct perftrack_names {
  const void* array;
  size_t size;
  struct perftrack_piece (*name)(const void* array, size_t index);
};
PERFTRACK_ENTRY_ void perftrack_v1_count_indexed(
    struct perftrack_site* site, struct perftrack_piece category, struct perftrack_piece index,
    const struct perftrack_names* names) PERFTRACK_NOEXCEPT_;

PERFTRACK_ENTRY_ void perftrack_v1_count_pair(
    struct perftrack_site* site, struct perftrack_piece category, struct perftrack_piece first,
    struct perftrack_piece second, const struct perftrack_names* names) PERFTRACK_NOEXCEPT_;

// Adds events that would take their count past 2^63.
PERFTRACK_ENTRY_ void perftrack_v1_add_excess(void* target, uint64_t count) PERFTRACK_NOEXCEPT_;
// Adds a value that the inline code cannot: a new min or max, one in a new octave, a negative one,
// or one of its key's first.
PERFTRACK_ENTRY_ void perftrack_v1_add_rare_value(void* target, int64_t value) PERFTRACK_NOEXCEPT_;
// A count or a value that is a DOUBLE piece, and may need rounding.
PERFTRACK_ENTRY_ void perftrack_v1_add_real(void* target, int kind,
                                            uint64_t bits) PERFTRACK_NOEXCEPT_;

// `function_frame` is the caller's frame address, or null if the timer is not tied to a block.
PERFTRACK_ENTRY_ void perftrack_v1_begin_timer(struct perftrack_timer* timer, void* target,
                                               void* function_frame) PERFTRACK_NOEXCEPT_;
PERFTRACK_ENTRY_ void perftrack_v1_end_timer(struct perftrack_timer* timer) PERFTRACK_NOEXCEPT_;

// For a sampled scope that comes from another place than last time, or that ends out of turn.
PERFTRACK_ENTRY_ struct perftrack_sampler perftrack_v1_begin_sample(void* target, uintptr_t anchor)
    PERFTRACK_NOEXCEPT_;
PERFTRACK_ENTRY_ void perftrack_v1_end_sample(struct perftrack_thread* thread,
                                              struct perftrack_mark* outer,
                                              struct perftrack_mark* mark,
                                              uintptr_t anchor) PERFTRACK_NOEXCEPT_;
// A module that has sampled sites calls this as it is loaded.
PERFTRACK_ENTRY_ void perftrack_v1_start_observer(void) PERFTRACK_NOEXCEPT_;

// The number of steps that the current one stands for, or 0 if it is not sampled after all.
PERFTRACK_ENTRY_ uint64_t perftrack_v1_draw_vm_step(void) PERFTRACK_NOEXCEPT_;
// `where` is the instruction, function, file and line.
PERFTRACK_ENTRY_ void perftrack_v1_add_vm_steps(
    struct perftrack_site* site, struct perftrack_piece steps,
    const struct perftrack_piece* where) PERFTRACK_NOEXCEPT_;

// A lasting copy of a category's name, shared by all who ask for it; or null without memory.
PERFTRACK_EXTERN_ const char* perftrack_v1_keep_name(const char* name,
                                                     size_t size) PERFTRACK_NOEXCEPT_;

#endif  // PERFTRACK_DETAIL_ABI_H_
