// Recording, and nothing else, so that it is cheap to include.
//
//   PERFTRACK_NOTE_EVENT(Categories::Binding, "call site missed");
//   PERFTRACK_NOTE_EVENT("GC", "promote ", generation, " ", perftrack::TypeOf(object));
//   PERFTRACK_TIME_SCOPE("Compiler", pass.name());
//
// A key is the text of its pieces, joined with nothing between. A piece is a string, a character, a
// bool, a number, an enum, a std::type_info, an exception or a TypeOf; with <perftrack/fmt.hpp>,
// anything that fmt can format. The macros are in <perftrack/macros.h>.
#ifndef PERFTRACK_NOTE_HPP_
#define PERFTRACK_NOTE_HPP_

#include <perftrack/functions.h>
#include <perftrack/macros.h>

#include <perftrack/category.hpp>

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

#if PERFTRACK_ENABLED

namespace detail {
// Throws Error with the text of perftrack_last_error.
[[noreturn]] PERFTRACK_API void ThrowLastError();
}  // namespace detail

// Tracking starts on, unless the environment has PERFTRACK=0. Any thread may switch it.
PERFTRACK_INLINE_ void SetTracking(bool on) noexcept { perftrack_set_tracking(on ? 1 : 0); }
PERFTRACK_INLINE_ bool IsTracking() noexcept { return perftrack_is_tracking() != 0; }

// Samples one VM step in `rate` from now on; 1 counts every step. Throws Error unless it is from 1
// to 2^31-1.
PERFTRACK_INLINE_ void SetVmRate(int64_t rate) {
  if (perftrack_set_vm_rate(rate) != 0) detail::ThrowLastError();
}

#elif PERFTRACK_SUPPORTED_

// A unit that records nothing needs no library, but can still switch one that is loaded.
namespace detail {
static void SetTrackingIfLoaded(int) noexcept __attribute__((weakref("perftrack_set_tracking")));
static int IsTrackingIfLoaded() noexcept __attribute__((weakref("perftrack_is_tracking")));
static int SetVmRateIfLoaded(int64_t) noexcept __attribute__((weakref("perftrack_set_vm_rate")));
}  // namespace detail

PERFTRACK_INLINE_ void SetTracking(bool on) noexcept {
  if (detail::SetTrackingIfLoaded) detail::SetTrackingIfLoaded(on ? 1 : 0);
}
PERFTRACK_INLINE_ bool IsTracking() noexcept {
  return detail::IsTrackingIfLoaded && detail::IsTrackingIfLoaded() != 0;
}
PERFTRACK_INLINE_ void SetVmRate(int64_t rate) {
  if (detail::SetVmRateIfLoaded) detail::SetVmRateIfLoaded(rate);
}

#else

PERFTRACK_INLINE_ void SetTracking(bool) noexcept {}
PERFTRACK_INLINE_ bool IsTracking() noexcept { return false; }
PERFTRACK_INLINE_ void SetVmRate(int64_t) {}

#endif

}  // namespace perftrack

#endif  // PERFTRACK_NOTE_HPP_
