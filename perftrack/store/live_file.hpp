// Reading the file in which a running, or killed, process keeps its counts.
#ifndef PERFTRACK_STORE_LIVE_FILE_HPP_
#define PERFTRACK_STORE_LIVE_FILE_HPP_

#include <perftrack/snapshot.hpp>
#include <span>
#include <string_view>

namespace perftrack::store {

// Whether a file that starts with these bytes is a live file, of any version, or a spare file.
bool IsLiveFile(std::string_view first_bytes);

// `chunks` are a whole live file, or one store's parts of a spare file. They are aligned to 8, and
// may be in a shared mapping that is still being written. If the process is `running`, its open
// timers have their time until now. The snapshot has only the costs that the process had set.
// Throws Error with the place and cause, but not the file's name.
Snapshot ReadLiveFile(std::span<const std::string_view> chunks, bool running);

}  // namespace perftrack::store

#endif  // PERFTRACK_STORE_LIVE_FILE_HPP_
