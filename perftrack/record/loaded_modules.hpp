#ifndef PERFTRACK_RECORD_LOADED_MODULES_HPP_
#define PERFTRACK_RECORD_LOADED_MODULES_HPP_

#include <string_view>

namespace perftrack::record {

// Whether this is the recorder, or the library behind `run --exceptions`.
bool IsOurs(std::string_view path);

// Whether the program, or a library that is loaded now, has recording compiled in. Its sites need
// not have been reached. perftrack's own libraries do not count.
bool AnyModuleHasSites();

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_LOADED_MODULES_HPP_
