// Paths in buffers of the caller's. Nothing here allocates. A failure leaves its cause in errno.
#ifndef PERFTRACK_OS_PATH_HPP_
#define PERFTRACK_OS_PATH_HPP_

#include <initializer_list>
#include <span>
#include <string_view>

namespace perftrack::os {

// Writes the parts and a zero byte. False if they do not fit.
bool Join(std::span<char> buffer, std::initializer_list<std::string_view> parts);

// Creates a directory and those above it, and says whether it did create the last. It writes in
// `path` meanwhile.
bool MakeDirectories(char* path);

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_PATH_HPP_
