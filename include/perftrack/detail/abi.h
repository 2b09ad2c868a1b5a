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
  // A string in an array may fill it, so its type has the array's size times this added.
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
  uint16_t module_id;  // This and the last two fields are the library's, and start at zero.
  const char* module;  // Null for the name of the file that holds this struct.
  uint64_t tag;
  struct perftrack_piece category;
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

// The target of a sampled scope: where its last call came from, and the mark that it led to.
struct perftrack_sampler {
  struct perftrack_mark* outer;
  struct perftrack_mark* mark;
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
// event is its count. The first is the second for a key of one piece, with no array in memory.
PERFTRACK_ENTRY_ void* perftrack_v1_find_one(struct perftrack_site* site,
                                             struct perftrack_piece category,
                                             struct perftrack_piece key) PERFTRACK_NOEXCEPT_;
PERFTRACK_ENTRY_ void* perftrack_v1_find(struct perftrack_site* site,
                                         const struct perftrack_piece* pieces,
                                         size_t count) PERFTRACK_NOEXCEPT_;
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

// Events that would take their count past 2^63.
PERFTRACK_ENTRY_ void perftrack_v1_add_excess(void* target, uint64_t count) PERFTRACK_NOEXCEPT_;
PERFTRACK_ENTRY_ void perftrack_v1_add_value(void* target, int64_t value) PERFTRACK_NOEXCEPT_;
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
                                              struct perftrack_sampler scope,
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
