#ifndef PERFTRACK_OS_PIPE_HPP_
#define PERFTRACK_OS_PIPE_HPP_

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <optional>
#include <utility>

#include "perftrack/os/file.hpp"
#include "perftrack/os/guards.hpp"

namespace perftrack::os {

// Carries small values of one type, and closes on exec. Send is safe in a signal handler.
template <class Message>
class Pipe : Guard {
 public:
  explicit Pipe(int flags = 0) {
    if (pipe2(ends_, O_CLOEXEC | flags) != 0) ThrowFileError("pipe", "cannot create", errno);
  }
  ~Pipe() {
    close(ends_[0]);
    StopSending();
  }

  int read_end() const { return ends_[0]; }

  void Send(const Message& message) const {
    [[maybe_unused]] const ssize_t sent = write(ends_[1], &message, sizeof message);
  }

  void StopSending() {
    if (ends_[1] >= 0) close(std::exchange(ends_[1], -1));
  }

  // Nothing once every sender has stopped.
  std::optional<Message> Receive() const {
    Message message{};
    if (TEMP_FAILURE_RETRY(read(ends_[0], &message, sizeof message)) <= 0) return std::nullopt;
    return message;
  }

 private:
  int ends_[2] = {-1, -1};
};

}  // namespace perftrack::os

#endif  // PERFTRACK_OS_PIPE_HPP_
