#include "perftrack/text/output.hpp"

#include <cerrno>
#include <ostream>
#include <perftrack/error.hpp>
#include <system_error>

namespace perftrack::text {

void Output::Finish() {
  Drain();
  stream_.flush();
  Check();
}

void Output::Drain() {
  errno = 0;
  stream_.write(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
  buffer_.clear();
  Check();
}

void Output::Check() const {
  if (stream_) return;
  throw Error("cannot write the output: " +
              (errno != 0 ? std::generic_category().message(errno) : "the stream has failed"));
}

}  // namespace perftrack::text
