// Recording, and nothing else, so that it is cheap to include.
//
//   PERFTRACK_NOTE_EVENT(Categories::Binding, "call site missed");
//   PERFTRACK_NOTE_EVENT("GC", "promote ", generation, " ", perftrack::TypeOf(object));
//   PERFTRACK_TIME_SCOPE("Compiler", pass.name());
//
// A key is the text of its pieces, joined with nothing between. A piece is a string, a character, a
// bool, a number, an enum, a std::type_info, an exception or a TypeOf; with <perftrack/fmt.hpp>,
// anything that fmt can format. The macros that C has too are in <perftrack/macros.h>.
#ifndef PERFTRACK_NOTE_HPP_
#define PERFTRACK_NOTE_HPP_

#include <perftrack/functions.h>
#include <perftrack/macros.h>

#include <perftrack/category.hpp>
#include <perftrack/detail/scopes.hpp>

// (category, key...): the enclosing scope's calls, recursion, total and self time.
#define PERFTRACK_TIME_SCOPE(...) PERFTRACK_SCOPE_(TimedScope, PERFTRACK_TIMER_, __VA_ARGS__)

// The same in category "Functions", keyed by the function's qualified name and parameters.
#define PERFTRACK_PROFILE_FUNCTION() PERFTRACK_PROFILE_FUNCTION_()

// (category, key...): counts every call, times a random few, and estimates the total.
#define PERFTRACK_SAMPLE_SCOPE(...) PERFTRACK_SCOPE_(SampledScope, PERFTRACK_SAMPLED_, __VA_ARGS__)

namespace perftrack {

// A piece that names the object's dynamic type.
template <class T>
PERFTRACK_ALWAYS_INLINE_ detail::Piece TypeOf(const T& object) noexcept {
  return detail::DynamicTypeName(object);
}

// PERFTRACK_NOTE_EVENT as a function, so its arguments are always evaluated. It is static because
// each translation unit has its own switch and module.
template <class Name, class... Key>
PERFTRACK_INLINE_ void NoteEvent(const Name& category, const Key&... key) noexcept {
  PERFTRACK_NOTE_EVENT(category, key...);
}

// Tracking starts on, unless the environment has PERFTRACK=0. Any thread may switch it.
inline void SetTracking(bool on) noexcept { perftrack_set_tracking(on ? 1 : 0); }
inline bool IsTracking() noexcept { return perftrack_is_tracking() != 0; }

namespace detail {
// Throws Error with the text of perftrack_last_error.
[[noreturn]] PERFTRACK_API void ThrowLastError();
}  // namespace detail

// Samples one VM step in `rate` from now on; 1 counts every step. Throws Error if it is below 1.
inline void SetVmRate(int64_t rate) {
  if (perftrack_set_vm_rate(rate) != 0) detail::ThrowLastError();
}

}  // namespace perftrack

#endif  // PERFTRACK_NOTE_HPP_
