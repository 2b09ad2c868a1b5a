// The recording macros. Include <perftrack/note.hpp> from C++, or <perftrack/perftrack.h> from C,
// to get them.
//
// All may be used from any thread. They evaluate each argument at most once, and none while
// tracking is off. They never throw, and they keep errno. Where PERFTRACK_ENABLED is 0, as it is by
// default under NDEBUG, they leave no code.
#ifndef PERFTRACK_MACROS_H_
#define PERFTRACK_MACROS_H_

#include <perftrack/detail/sites.h>

// (category, key...): one event.
#define PERFTRACK_NOTE_EVENT(...) PERFTRACK_NOTE_EVENT_(__VA_ARGS__)

// `count` events, or bytes. A negative count adds nothing.
#define PERFTRACK_NOTE_EVENTS(category, count, ...) \
  PERFTRACK_NOTE_AMOUNT_(PERFTRACK_EVENT_, count, category, __VA_ARGS__)

// (category, format, ...): one event, keyed by what printf would print.
#define PERFTRACK_NOTE_EVENTF(category, ...) PERFTRACK_NOTE_EVENTF_(category, __VA_ARGS__)

// (category, index, names): one event keyed names[index], where `names` is a static array that
// never changes. An index out of range, or a null name, is keyed by its number.
#define PERFTRACK_NOTE_INDEXED(category, index, ...) \
  PERFTRACK_NOTE_INDEXED_(PERFTRACK_EVENT_, category, index, (__VA_ARGS__))

// (category, first, second, names): the same for two indexes, keyed by both names with a space
// between them. It finds the pairs of opcodes that deserve a superinstruction.
#define PERFTRACK_NOTE_PAIR(category, first, second, ...) \
  PERFTRACK_NOTE_PAIR_(category, first, second, (__VA_ARGS__))

// A number into the key's distribution; or in C++ a duration, as nanoseconds.
#define PERFTRACK_NOTE_VALUE(category, value, ...) \
  PERFTRACK_NOTE_AMOUNT_(PERFTRACK_VALUE_, value, category, __VA_ARGS__)

// (category, key...): times each call of the enclosing block.
#define PERFTRACK_TIME_SCOPE(...) PERFTRACK_TIME_SCOPE_(__VA_ARGS__)

// The same in category "Functions", keyed by the function's name.
#define PERFTRACK_PROFILE_FUNCTION() PERFTRACK_PROFILE_FUNCTION_()

// (&timer, category, key...) and (&timer): time what lies between. A longjmp may skip the end.
typedef struct perftrack_timer perftrack_timer;
#define PERFTRACK_TIME_BEGIN(timer, ...) PERFTRACK_TIME_BEGIN_(timer, __VA_ARGS__)
#define PERFTRACK_TIME_END(timer) PERFTRACK_TIME_END_(timer)

// (category, key...): counts each call of the enclosing block, and estimates their time. It reads
// no clock: another thread looks now and then at which scope this one is in.
#define PERFTRACK_SAMPLE_SCOPE(...) PERFTRACK_SAMPLE_SCOPE_(__VA_ARGS__)

// PERFTRACK_NOTE_INDEXED with time: what passes until the next such step, or until the end of the
// sampled scope around it, goes to this key.
#define PERFTRACK_SAMPLE_INDEXED(category, index, ...) \
  PERFTRACK_NOTE_INDEXED_(PERFTRACK_SAMPLED_, category, index, (__VA_ARGS__))

// (instruction, function, file, line): one step of an interpreter. The arguments are evaluated only
// if the step is sampled. An empty instruction, function or file leaves that table alone.
#define PERFTRACK_VM_STEP(...) PERFTRACK_VM_STEP_(__VA_ARGS__)

// (steps, instruction, function, file, line): a sample that the host took itself.
#define PERFTRACK_VM_SAMPLE(steps, ...) PERFTRACK_VM_SAMPLE_(steps, __VA_ARGS__)

#endif  // PERFTRACK_MACROS_H_
