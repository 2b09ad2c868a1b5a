#include "perftrack/export/gzip.hpp"

#include <perftrack/error.hpp>

namespace perftrack::exporting {
namespace {

// Z_BUF_ERROR only says that there was nothing left to do.
void Check(int status) {
  if (status >= 0 || status == Z_BUF_ERROR) return;
  throw Error(fmt::format("cannot compress the output: {}", zError(status)));
}

}  // namespace

GzipOutput::GzipOutput(std::ostream& stream) : out_(stream), buffer_(std::size_t{1} << 17, '\0') {
  constexpr int kGzipWrapper = 16;
  constexpr int kDefaultMemory = 8;
  Check(deflateInit2(&zlib_, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + kGzipWrapper, kDefaultMemory,
                     Z_DEFAULT_STRATEGY));
}

void GzipOutput::Deflate(std::string_view bytes, int flush) {
  zlib_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  zlib_.avail_in = static_cast<uInt>(bytes.size());
  do {
    zlib_.next_out = reinterpret_cast<Bytef*>(buffer_.data());
    zlib_.avail_out = static_cast<uInt>(buffer_.size());
    Check(deflate(&zlib_, flush));
    out_.Write({buffer_.data(), buffer_.size() - zlib_.avail_out});
  } while (zlib_.avail_out == 0);
}

void GzipOutput::Write(std::string_view bytes) { Deflate(bytes, Z_NO_FLUSH); }

void GzipOutput::Finish() {
  Deflate({}, Z_FINISH);
  out_.Finish();
}

}  // namespace perftrack::exporting
