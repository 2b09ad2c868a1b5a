// The names of modules, by id. Ids last through a fork, since call sites remember them.
#ifndef PERFTRACK_RECORD_MODULES_HPP_
#define PERFTRACK_RECORD_MODULES_HPP_

#include <perftrack/detail/state.h>

#include <string_view>

namespace perftrack::record {

// Further ones share the name "(other)".
constexpr std::uint32_t kMostModules = 4096;

// The unit's tag, which it is given at the first call. Any thread; it takes no lock.
std::uint32_t TagOf(perftrack_module& module);

std::string_view ModuleName(std::uint32_t id);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_MODULES_HPP_
