#ifndef PERFTRACK_TOOLS_RUN_END_HPP_
#define PERFTRACK_TOOLS_RUN_END_HPP_

#include <filesystem>

#include "perftrack/os/job.hpp"

namespace perftrack::tools {

// A program that is killed reads no clock at its end. This writes that moment into its live file,
// if it left one, so that its open timers have their whole time.
void NoteEnd(const std::filesystem::path& directory, const os::JobEnd& end);

}  // namespace perftrack::tools

#endif  // PERFTRACK_TOOLS_RUN_END_HPP_
