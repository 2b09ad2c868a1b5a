#ifndef PERFTRACK_OS_ANCESTORS_HPP_
#define PERFTRACK_OS_ANCESTORS_HPP_

#include <span>
#include <string_view>

namespace perftrack::os {

// Where a variable was set: the directory in which the topmost of the ancestors that passed it down
// was started. False if the parent did not have it, or cannot be asked. It does not allocate, and
// calls must not overlap.
bool DirectoryWhereSet(std::string_view name, std::string_view value, std::span<char> directory);

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_ANCESTORS_HPP_
