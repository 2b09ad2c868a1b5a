#include "perftrack/os/terminal.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

#include "perftrack/os/file.hpp"

namespace perftrack::os {

TerminalSize SizeOfTerminal(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) return {};
  return {size.ws_col, size.ws_row};
}

bool IsCapableTerminal(int descriptor) {
  const char* type = std::getenv("TERM");
  return isatty(descriptor) != 0 && (type == nullptr || std::string_view(type) != "dumb");
}

bool ReaderHasLeft(int descriptor) {
  pollfd watched{descriptor, 0, 0};
  return poll(&watched, 1, 0) > 0 && (watched.revents & (POLLERR | POLLHUP)) != 0;
}

FullScreen::FullScreen() {
  if (tcgetattr(STDIN_FILENO, &before_) != 0) ThrowFileError("stdin", "cannot read keys", errno);
  termios raw = before_;
  raw.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  raw.c_cc[VMIN] = 1;
  raw.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  Write("\x1b[?1049h\x1b[?25l");
}

FullScreen::~FullScreen() {
  Write("\x1b[?25h\x1b[?1049l");
  tcsetattr(STDIN_FILENO, TCSANOW, &before_);
}

void FullScreen::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(STDOUT_FILENO, bytes.data(), bytes.size()));
    if (written <= 0) return;  // The terminal has gone, as ReadKeys will tell.
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

std::string FullScreen::ReadKeys() const {
  char keys[1024];
  const ssize_t size = TEMP_FAILURE_RETRY(read(STDIN_FILENO, keys, sizeof keys));
  return {keys, size > 0 ? static_cast<std::size_t>(size) : 0};
}

}  // namespace perftrack::os
