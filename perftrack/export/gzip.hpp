#ifndef PERFTRACK_EXPORT_GZIP_HPP_
#define PERFTRACK_EXPORT_GZIP_HPP_

#include <zlib.h>

#include <iosfwd>
#include <string>
#include <string_view>

#include "perftrack/text/output.hpp"

namespace perftrack::exporting {

// Writes one gzip member. Throws Error.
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

  text::Output out_;
  z_stream zlib_{};
  std::string buffer_;
};

}  // namespace perftrack::exporting

#endif  // PERFTRACK_EXPORT_GZIP_HPP_
