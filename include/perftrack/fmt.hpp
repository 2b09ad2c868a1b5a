// Lets anything that fmt can format be a piece of a key. Such a piece is formatted at every event.
// The program must link fmt itself.
#ifndef PERFTRACK_FMT_HPP_
#define PERFTRACK_FMT_HPP_

#include <fmt/format.h>

#include <perftrack/note.hpp>

namespace perftrack::detail {

template <class T>
requires fmt::is_formattable<T>::value struct Formatter<T> {
  static Converted<fmt::memory_buffer> Format(const T& value) noexcept {
    return Converted<fmt::memory_buffer>(
        [&](fmt::memory_buffer& text) { fmt::format_to(fmt::appender(text), "{}", value); });
  }
};

}  // namespace perftrack::detail

#endif  // PERFTRACK_FMT_HPP_
