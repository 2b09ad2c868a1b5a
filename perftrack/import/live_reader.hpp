// Reading the bytes of a live file. They are the whole file, aligned to 8, and may be a shared
// mapping that is still being written. Errors give the place and cause, but not the file's name.
#ifndef PERFTRACK_IMPORT_LIVE_READER_HPP_
#define PERFTRACK_IMPORT_LIVE_READER_HPP_

#include <perftrack/snapshot.hpp>
#include <string_view>
#include <vector>

#include "perftrack/os/input_file.hpp"

namespace perftrack::importing {

// Reads any version, and gives a snapshot for each process. The locks on `file` tell which of them
// still run. It is exported for the fuzzer.
PERFTRACK_API std::vector<Snapshot> ReadLiveBytes(std::string_view bytes,
                                                  const os::InputFile& file = {});

std::vector<Snapshot> ReadSpareFile(std::string_view bytes, const os::InputFile& file);
// Says that some processes could keep no counts. `cause` is an errno, or 0 if it is not known.
Origin LostProcesses(std::uint64_t count, int cause);

Snapshot ReadLiveVersion1(std::string_view bytes);

}  // namespace perftrack::importing

#endif  // PERFTRACK_IMPORT_LIVE_READER_HPP_
