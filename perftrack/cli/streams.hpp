// How commands talk to the terminal, pipes and files.
#ifndef PERFTRACK_CLI_STREAMS_HPP_
#define PERFTRACK_CLI_STREAMS_HPP_

#include <unistd.h>

#include <functional>
#include <iosfwd>
#include <perftrack/tools/load.hpp>
#include <perftrack/tools/report.hpp>

#include "perftrack/cli/command.hpp"

namespace perftrack::cli {

// A line on stderr. The message is escaped already.
void Say(std::string_view message);

// LoadAll with warnings on stderr, and a progress bar on a terminal. Without inputs it reads stdin,
// unless that is a terminal.
Snapshot ReadInputs(const Words& inputs, LoadOptions options);

// A file that is replaced whole, or a standard stream.
struct Destination {
  std::string file{};  // Empty, "-" or "/dev/stdout" for the stream.
  int stream = STDOUT_FILENO;

  bool is_file() const { return !file.empty() && file != "-" && file != "/dev/stdout"; }

  // Throws Error now if Write is certain to fail, so that no long work is done in vain.
  void Check() const;

  // The options, with the width and colour that suit this destination. Throws Error if a binary
  // format would go to a terminal.
  ReportOptions Suit(ReportOptions options) const;

  // Returns false if `write` wrote nothing. A reader that leaves early, like head, is no error.
  bool Write(const std::function<void(std::ostream&)>& write) const;
  void Print(std::string_view text) const;
};

}  // namespace perftrack::cli

#endif  // PERFTRACK_CLI_STREAMS_HPP_
