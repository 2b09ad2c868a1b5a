// Counts 5 events, then does what its argument says.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <perftrack/note.hpp>
#include <stdexcept>
#include <string_view>
#include <thread>

namespace {

pthread_barrier_t turn;

// The C library flushes streams after all destructors. This stream then lets a thread record.
void RecordAfterTheSnapshot() {
  pthread_barrier_init(&turn, nullptr, 2);
  std::thread([] {
    PERFTRACK_NOTE_EVENT("Work", "step");
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    PERFTRACK_NOTE_EVENTS("Work", 2, "step");
    pthread_barrier_wait(&turn);
  }).detach();
  pthread_barrier_wait(&turn);
  cookie_io_functions_t functions{};
  functions.write = [](void*, const char*, std::size_t size) {
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    return static_cast<ssize_t>(size);
  };
  std::fputs("unflushed", fopencookie(nullptr, "w", functions));
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view action = argc > 1 ? argv[1] : "";
  PERFTRACK_NOTE_EVENTS("Work", 5, "step");
  if (action == "fork") {
    if (fork() == 0) {
      PERFTRACK_NOTE_EVENTS("Work", 3, "step");
      _exit(0);
    }
    wait(nullptr);
  } else if (action == "orphan") {
    const pid_t parent = getpid();
    if (fork() == 0) {
      while (getppid() == parent) usleep(1000);
      // Late enough to be missed by a reader that does not wait.
      usleep(200'000);
      PERFTRACK_NOTE_EVENTS("Work", 3, "step");
      raise(SIGKILL);
    }
  } else if (action == "last-word") {
    RecordAfterTheSnapshot();
  } else if (action == "crash") {
    std::abort();
  } else if (action == "hang") {
    std::puts("ready");
    std::fflush(stdout);
    pause();
  } else if (action == "throw") {
    try {
      throw std::runtime_error("noted");
    } catch (const std::exception& error) {
      PERFTRACK_NOTE_EVENT(perftrack::Categories::Exceptions, error);
    }
  }
}
