// Lets anything that fmt can format be a piece of a key. Such a piece is formatted at every event.
// The program must link fmt itself.
#ifndef PERFTRACK_FMT_HPP_
#define PERFTRACK_FMT_HPP_

#include <fmt/format.h>

#include <perftrack/note.hpp>

namespace perftrack {
namespace detail {

template <class T>
struct Formatted<T, If<fmt::is_formattable<T>::value>> : Converted<fmt::memory_buffer> {
  explicit Formatted(const T& value) noexcept
      : Converted(
            [&](fmt::memory_buffer& text) { fmt::format_to(fmt::appender(text), "{}", value); }) {}
};

}  // namespace detail
}  // namespace perftrack

#endif  // PERFTRACK_FMT_HPP_
