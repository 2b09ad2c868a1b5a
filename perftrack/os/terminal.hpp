#ifndef PERFTRACK_OS_TERMINAL_HPP_
#define PERFTRACK_OS_TERMINAL_HPP_

#include <termios.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "perftrack/os/guards.hpp"

namespace perftrack::os {

struct TerminalSize {
  std::size_t columns = 80;
  std::size_t rows = 24;
};

// The defaults if the terminal does not know.
TerminalSize SizeOfTerminal(int descriptor);

// Whether it is a terminal that can move its cursor and show colour.
bool IsCapableTerminal(int descriptor);

// Whether it is a pipe or socket that nobody reads any more.
bool ReaderHasLeft(int descriptor);

// While it lives, stdout shows the alternate screen and stdin gives keys as they are pressed.
class FullScreen : Guard {
 public:
  FullScreen();
  ~FullScreen();

  void Write(std::string_view bytes) const;

  // The bytes that are waiting; none if the terminal has gone.
  std::string ReadKeys() const;

 private:
  termios before_{};
};

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_TERMINAL_HPP_
