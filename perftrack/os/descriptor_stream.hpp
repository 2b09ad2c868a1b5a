#ifndef PERFTRACK_OS_DESCRIPTOR_STREAM_HPP_
#define PERFTRACK_OS_DESCRIPTOR_STREAM_HPP_

#include <unistd.h>

#include <cerrno>
#include <ostream>

namespace perftrack::os {

// An ostream over a file descriptor, which stays the caller's. Unlike a FILE, it never calls the C
// library's malloc. It needs no buffer, since reports come in large writes.
class DescriptorStream : private std::streambuf, public std::ostream {
 public:
  explicit DescriptorStream(int file) : std::ostream(this), file_(file) {}

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize size) override {
    std::streamsize done = 0;
    while (done < size) {
      const ssize_t written = ::write(file_, bytes + done, static_cast<std::size_t>(size - done));
      if (written < 0 && errno == EINTR) continue;
      if (written <= 0) break;
      done += written;
    }
    return done;
  }
  int overflow(int byte) override {
    const char text = static_cast<char>(byte);
    return xsputn(&text, 1) == 1 ? 0 : std::char_traits<char>::eof();
  }

  int file_;
};

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_DESCRIPTOR_STREAM_HPP_
