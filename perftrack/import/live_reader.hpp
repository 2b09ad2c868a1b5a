// Reading the bytes of a live file. They are the whole file, aligned to 8, and may be a shared
// mapping that is still being written. Errors give the place and cause, but not the file's name.
#ifndef PERFTRACK_IMPORT_LIVE_READER_HPP_
#define PERFTRACK_IMPORT_LIVE_READER_HPP_

#include <perftrack/snapshot.hpp>
#include <string_view>

namespace perftrack::importing {

// Reads any version. It is exported for the fuzzer.
PERFTRACK_API Snapshot ReadLiveBytes(std::string_view bytes, bool running = false);

Snapshot ReadLiveVersion1(std::string_view bytes);

}  // namespace perftrack::importing

#endif  // PERFTRACK_IMPORT_LIVE_READER_HPP_
