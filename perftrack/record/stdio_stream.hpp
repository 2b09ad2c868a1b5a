#ifndef PERFTRACK_RECORD_STDIO_STREAM_HPP_
#define PERFTRACK_RECORD_STDIO_STREAM_HPP_

#include <cstdio>
#include <ostream>

namespace perftrack::record {

// An ostream over a FILE. It needs no buffer, since reports come in large writes.
class StdioStream : private std::streambuf, public std::ostream {
 public:
  explicit StdioStream(std::FILE* file) : std::ostream(this), file_(file) {}

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize size) override {
    return static_cast<std::streamsize>(
        std::fwrite(bytes, 1, static_cast<std::size_t>(size), file_));
  }
  int sync() override { return std::fflush(file_); }

  std::FILE* file_;
};

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_STDIO_STREAM_HPP_
