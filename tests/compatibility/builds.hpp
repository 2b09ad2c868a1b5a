#ifndef TESTS_COMPATIBILITY_BUILDS_HPP_
#define TESTS_COMPATIBILITY_BUILDS_HPP_

#include <boost/test/unit_test.hpp>

#include "tests/support/compiler.hpp"

namespace perftrack::test {

// A folder to build programs in, as a user would.
struct Builds : TempDir {
  static std::string Program(const std::string& name) {
    return " " + Quote(SOURCE_DIR "/tests/compatibility/programs/" + name) + kIncludeFlags;
  }

  static std::string Library(const std::string& name) {
    return " " + Quote(BUILD_DIR "/lib/libperftrack-" + name + ".so") + " ";
  }

  // What a command that must succeed prints.
  std::string Output(const std::string& command) const {
    const Outcome outcome = Shell(command);
    BOOST_TEST(outcome.status == 0, command << "\n" << outcome.out << outcome.err);
    return outcome.out;
  }

  // The messages of a command that must fail.
  std::string Errors(const std::string& command) const {
    const Outcome outcome = Shell(command);
    BOOST_TEST(outcome.status != 0, command);
    return outcome.err;
  }
};

}  // namespace perftrack::test

#endif  // TESTS_COMPATIBILITY_BUILDS_HPP_
