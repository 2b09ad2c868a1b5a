#ifndef PERFTRACK_EXPORT_GZIP_HPP_
#define PERFTRACK_EXPORT_GZIP_HPP_

#include <zlib.h>

#include <iosfwd>
#include <string>
#include <string_view>

#include "perftrack/text/output.hpp"

namespace perftrack::format {

// Writes one gzip member. Deflating is ten times slower than any writer, so only the first 4 MiB
// are compressed and the rest is stored. Throws Error.
class GzipOutput {
 public:
  explicit GzipOutput(std::ostream& stream);
  GzipOutput(const GzipOutput&) = delete;
  GzipOutput& operator=(const GzipOutput&) = delete;
  ~GzipOutput() { deflateEnd(&zlib_); }

  void Write(std::string_view bytes);
  void Finish();

 private:
  void Deflate(std::string_view bytes, int flush);
  template <class Step>
  void Drain(Step step);

  text::Output out_;
  z_stream zlib_{};
  bool compressing_ = true;
  std::string buffer_;
};

}  // namespace perftrack::format

#endif  // PERFTRACK_EXPORT_GZIP_HPP_
