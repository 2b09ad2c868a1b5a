// What the preloaded library and Run agree on.
#ifndef PERFTRACK_PRELOAD_NAMES_HPP_
#define PERFTRACK_PRELOAD_NAMES_HPP_

#include <string_view>

namespace perftrack::preload {

// The library's file, and so the module of its records.
constexpr std::string_view kLibrary = "libperftrack-exceptions.so";

// A folder in PERFTRACK_OUT. If it exists, each program that loads the library leaves a link to its
// executable there, so that Run can find those whose throws went unseen.
constexpr const char* kProgramsFolder = ".programs";

}  // namespace perftrack::preload

#endif  // PERFTRACK_PRELOAD_NAMES_HPP_
