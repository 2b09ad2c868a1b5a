#ifndef PERFTRACK_TEXT_OUTPUT_HPP_
#define PERFTRACK_TEXT_OUTPUT_HPP_

#include <fmt/format.h>

#include <iosfwd>
#include <string_view>

#include "perftrack/text/escape.hpp"

namespace perftrack::text {

// Buffered writing that ignores the stream's locale and flags. Throws Error if the stream fails.
// Call Finish when done: the destructor writes nothing.
class Output {
 public:
  explicit Output(std::ostream& stream) : stream_(stream) {}

  void Write(std::string_view text) {
    buffer_.append(text.data(), text.data() + text.size());
    DrainIfFull();
  }
  void Write(char byte) { buffer_.push_back(byte); }
  void WriteCount(std::uint64_t count) {
    const fmt::format_int digits(count);
    Write({digits.data(), digits.size()});
  }
  void WriteEscaped(std::string_view bytes) {
    if (IsPlain(bytes)) return Write(bytes);
    Write(Escape(bytes));
  }

  template <class... Args>
  void Print(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(fmt::appender(buffer_), format, std::forward<Args>(args)...);
    DrainIfFull();
  }

  void Finish();

 private:
  void DrainIfFull() {
    if (buffer_.size() >= std::size_t{64} * 1024) Drain();
  }
  void Drain();
  void Check() const;

  std::ostream& stream_;
  fmt::memory_buffer buffer_;
};

}  // namespace perftrack::text

#endif  // PERFTRACK_TEXT_OUTPUT_HPP_
