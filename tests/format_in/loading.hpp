// Loading text as a user's file, and looking at the refusals.
#ifndef TESTS_FORMAT_IN_LOADING_HPP_
#define TESTS_FORMAT_IN_LOADING_HPP_

#include <boost/algorithm/string/replace.hpp>
#include <boost/test/unit_test.hpp>
#include <perftrack/tools/load.hpp>
#include <sstream>

#include "tests/support/checks.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::test {

inline std::filesystem::path DataPath(std::string_view name) {
  return std::filesystem::path(SOURCE_DIR "/tests/format_in/data") / name;
}

inline std::string Data(std::string_view name) { return ReadFile(DataPath(name)); }

inline std::string Json(const Snapshot& snapshot) {
  std::ostringstream out;
  Save(snapshot, out);
  return out.str();
}

// Loads a file called "input".
inline Snapshot LoadText(std::string_view text, const LoadOptions& options = {}) {
  const TempDir dir;
  WriteFile(dir / "input", text);
  return Load(dir / "input", options);
}

inline boost::test_tools::predicate_result Says(const std::string& message, std::string_view part) {
  boost::test_tools::predicate_result result(Contains(message, part));
  result.message() << '"' << message << "\" lacks \"" << part << '"';
  return result;
}

// Whether loading fails with a message that names the file and holds `cause`.
inline boost::test_tools::predicate_result Refused(std::string_view text, std::string_view cause,
                                                   const LoadOptions& options = {}) {
  const std::string message = ErrorOf([&] { LoadText(text, options); });
  return Says(message, Contains(message, "/input: ") ? cause : "/input: ");
}

// The text with its first `from` replaced, which must be there.
inline std::string Edited(const std::string& text, const std::string& from, const std::string& to) {
  BOOST_REQUIRE(Contains(text, from));
  return boost::replace_first_copy(text, from, to);
}

// With a byte order mark and CRLF.
inline std::string AsOnWindows(const std::string& text) {
  return "\xef\xbb\xbf" + boost::replace_all_copy(text, "\n", "\r\n");
}

}  // namespace perftrack::test

#endif  // TESTS_FORMAT_IN_LOADING_HPP_
