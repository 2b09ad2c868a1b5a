// A table as lines of a terminal. Names come after the figures, so that a long one moves nothing
// else. Where the width is short, lesser columns go.
#ifndef PERFTRACK_PRESENT_TERMINAL_TABLE_HPP_
#define PERFTRACK_PRESENT_TERMINAL_TABLE_HPP_

#include "perftrack/present/table.hpp"
#include "perftrack/text/output.hpp"

namespace perftrack::present {

namespace ansi {
constexpr std::string_view kBold = "\x1b[1m";
constexpr std::string_view kDim = "\x1b[2m";
constexpr std::string_view kRed = "\x1b[31m";
constexpr std::string_view kGreen = "\x1b[32m";
constexpr std::string_view kYellow = "\x1b[33m";
constexpr std::string_view kCyan = "\x1b[36m";
constexpr std::string_view kReset = "\x1b[0m";
}  // namespace ansi

struct Terminal {
  std::size_t width = SIZE_MAX;
  bool color = false;
  bool wraps = true;  // If not, each row is one line, which a long name makes too wide.
};

// Writes the titles of the columns, and the rows.
void WriteRows(const Table& table, const Terminal& terminal, text::Output& out);

}  // namespace perftrack::present

#endif  // PERFTRACK_PRESENT_TERMINAL_TABLE_HPP_
