#ifndef TESTS_SUPPORT_COMPILER_HPP_
#define TESTS_SUPPORT_COMPILER_HPP_

#include "tests/support/shell.hpp"

namespace perftrack::test {

// Words for a compiler's command line, as a user of this build would give them.
inline const std::string kIncludeFlags = " -I" + Quote(SOURCE_DIR "/include") + " ";
inline const std::string kLinkFlags =
    " -L" + Quote(BUILD_DIR "/lib") + " -Wl,-rpath," + Quote(BUILD_DIR "/lib") + " -lperftrack ";

}  // namespace perftrack::test

#endif  // TESTS_SUPPORT_COMPILER_HPP_
