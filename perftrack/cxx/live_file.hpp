// The tools' way to the recorder's reader of live files, which store/live_file.hpp has.
#ifndef PERFTRACK_CXX_LIVE_FILE_HPP_
#define PERFTRACK_CXX_LIVE_FILE_HPP_

#include <perftrack/snapshot.hpp>
#include <span>
#include <string_view>

namespace perftrack::detail {

PERFTRACK_CXX_API bool IsLiveFile(std::string_view first_bytes);
PERFTRACK_CXX_API Snapshot ReadLiveFile(std::span<const std::string_view> chunks, bool running);

}  // namespace perftrack::detail

#endif  // PERFTRACK_CXX_LIVE_FILE_HPP_
