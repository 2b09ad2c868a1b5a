#include <fmt/format.h>

#include <perftrack/tools/load.hpp>
#include <perftrack/tools/top.hpp>

#include "perftrack/os/file.hpp"
#include "perftrack/os/signals.hpp"
#include "perftrack/os/terminal.hpp"
#include "perftrack/tools/load_inputs.hpp"
#include "perftrack/tools/top_plain.hpp"

namespace perftrack {
namespace {

using Clock = std::chrono::steady_clock;
using Event = os::SignalQueue::Event;

constexpr std::array kSignals{SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1,
                              SIGUSR2, SIGALRM, SIGTSTP, SIGCONT, SIGWINCH};

void Draw(const TopView& view, const os::FullScreen& screen) {
  const os::TerminalSize size = os::SizeOfTerminal(STDOUT_FILENO);
  std::string frame;
  std::size_t row = 0;
  for (const std::string& line : view.Render(size.columns, size.rows)) {
    frame += fmt::format("\x1b[{}H\x1b[2K{}", ++row, line);
  }
  screen.Write(frame);
}

}  // namespace

int Top(const std::filesystem::path& directory, const TopOptions& options) {
  if (directory == "-") throw Error("top cannot watch stdin; name a directory");
  if (isatty(STDIN_FILENO) == 0 || !os::IsCapableTerminal(STDOUT_FILENO)) {
    return tools::PrintIntervals(directory, options);
  }

  TopView view(directory);
  Clock::time_point read_at;
  const auto read = [&] {
    const Clock::time_point now = Clock::now();
    const Snapshot all = tools::LoadUnnamed({&directory, 1}, {});
    view.Update(options.filter.Apply(all), now - read_at);
    read_at = now;
    const std::vector<std::string> misses = options.filter.Misses({&all, 1});
    if (!all.empty() && !misses.empty()) view.ShowProblem(misses.front());
  };
  // A program makes the directory at its first record.
  if (std::error_code error; std::filesystem::exists(directory, error) || error) {
    read();
  } else {
    view.ShowProblem(os::AboutFile(directory, "does not exist yet"));
  }

  const os::SignalQueue signals(kSignals);
  std::optional<os::FullScreen> screen(std::in_place);
  for (Clock::time_point next = Clock::now() + options.interval;;) {
    Draw(view, *screen);
    const Event event = signals.Wait(STDIN_FILENO, next);
    if (event.type == Event::kReadable) {
      const std::string keys = screen->ReadKeys();
      if (keys.empty() || !view.Press(keys)) return 0;
    } else if (event.type == Event::kTimeout) {
      try {
        read();
      } catch (const Error& error) {
        view.ShowProblem(error.what());
      }
      next = Clock::now() + options.interval;
    } else if (event.signal == SIGTSTP) {
      screen.reset();
      raise(SIGSTOP);
      screen.emplace();
    } else if (event.signal != SIGWINCH && event.signal != SIGCONT) {
      return 128 + event.signal;
    }
  }
}

}  // namespace perftrack
