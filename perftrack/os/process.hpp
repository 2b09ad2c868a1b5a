// Facts about this process. Nothing here allocates, so recording may ask at any time.
#ifndef PERFTRACK_OS_PROCESS_HPP_
#define PERFTRACK_OS_PROCESS_HPP_

#include <array>
#include <cstdint>
#include <ctime>
#include <span>
#include <string_view>

namespace perftrack::os {

// Ends in a zero byte.
std::array<char, 72> HostName();

// The same, with no byte that has a meaning in a path.
std::array<char, 72> HostInFileNames();

// Whether it may change its user or its root directory.
bool IsPrivileged();

std::size_t PageSize();

// The arguments, each ended by a zero byte, as far as they fit in `buffer`.
std::string_view CommandLine(std::span<char> buffer);

std::uint64_t Nanoseconds(clockid_t clock = CLOCK_MONOTONIC);

std::uint64_t RandomWord();

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_PROCESS_HPP_
