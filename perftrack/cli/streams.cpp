#include "perftrack/cli/streams.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "perftrack/os/file.hpp"
#include "perftrack/os/signals.hpp"
#include "perftrack/os/terminal.hpp"
#include "perftrack/text/output.hpp"

namespace perftrack::cli {
namespace {

namespace fs = std::filesystem;

class ProgressBar : os::Guard {
 public:
  ~ProgressBar() { Erase(); }

  void Show(std::size_t done, std::size_t files) {
    const std::size_t percent = done * 100 / files;
    if (files == 1 || shown_ == percent) return;
    shown_ = percent;
    const std::string bar =
        fmt::format("[{:<25}] {}/{} files", std::string(percent / 4, '#'), done, files);
    std::cerr << '\r' + bar.substr(0, os::SizeOfTerminal(STDERR_FILENO).columns - 1);
  }

  void Erase() {
    if (std::exchange(shown_, std::nullopt)) std::cerr << "\r\x1b[K";
  }

 private:
  std::optional<std::size_t> shown_;
};

// Passes bytes on, and remembers whether there were any.
class WatchedBuffer final : public std::streambuf {
 public:
  explicit WatchedBuffer(std::streambuf& target) : target_(target) {}
  bool used() const { return used_; }

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize size) override {
    used_ = used_ || size != 0;
    return target_.sputn(bytes, size);
  }
  int overflow(int byte) override {
    const char one = traits_type::to_char_type(byte);
    return byte == traits_type::eof() || xsputn(&one, 1) == 1 ? 0 : traits_type::eof();
  }
  int sync() override { return target_.pubsync(); }

  std::streambuf& target_;
  bool used_ = false;
};

}  // namespace

void Say(std::string_view message) {
  const auto failing_writes = os::FailingWrites();
  std::cerr << fmt::format("perftrack: {}\n", message);
}

Snapshot ReadInputs(const Words& inputs, LoadOptions options) {
  std::vector<fs::path> paths(inputs.begin(), inputs.end());
  if (paths.empty()) {
    if (isatty(STDIN_FILENO) != 0) {
      throw Error(
          "no input: name a snapshot, a live file or a directory of them, or pipe one in; "
          "\"-\" reads from the terminal");
    }
    paths.emplace_back("-");
  }
  ProgressBar bar;
  if (os::IsCapableTerminal(STDERR_FILENO)) {
    options.progress = [&](std::size_t done, std::size_t files) { bar.Show(done, files); };
  }
  options.warn = [&](std::string_view message) {
    bar.Erase();
    Say(message);
  };
  return LoadAll(paths, options);
}

void Destination::Check() const {
  if (!is_file()) return;
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) os::ThrowFileError(file, "cannot open", EISDIR);
  // A device is written in place, and a link where it leads.
  if (fs::exists(fs::symlink_status(file, ignored)) &&
      !fs::is_regular_file(fs::symlink_status(file, ignored))) {
    return;
  }
  const fs::path folder = fs::path(file).parent_path() / ".";
  if (access(folder.c_str(), W_OK | X_OK) != 0) os::ThrowFileError(file, "cannot create", errno);
}

ReportOptions Destination::Suit(ReportOptions options) const {
  if (is_file() || isatty(stream) == 0) return options;
  if (options.format == "pprof") {
    throw Error("the pprof format is binary; send it to a file or a pipe");
  }
  const char* no_color = std::getenv("NO_COLOR");
  options.color = os::IsCapableTerminal(stream) && (no_color == nullptr || *no_color == '\0');
  options.width = os::SizeOfTerminal(stream).columns;
  return options;
}

bool Destination::Write(const std::function<void(std::ostream&)>& write) const {
  const auto failing_writes = os::FailingWrites();
  bool wrote = true;
  const auto fill = [&](std::ostream& target) {
    WatchedBuffer buffer(*target.rdbuf());
    std::ostream out(&buffer);
    try {
      write(out);
    } catch (const Error&) {
      target.setstate(out.rdstate());
      throw;
    }
    wrote = buffer.used();
  };
  try {
    if (is_file()) {
      os::ReplaceFile(file, fill);
    } else {
      fill(stream == STDOUT_FILENO ? std::cout : std::cerr);
    }
  } catch (const Error&) {
    if (is_file() || !os::ReaderHasLeft(stream)) throw;
  }
  return wrote;
}

void Destination::Print(std::string_view text) const {
  Write([&](std::ostream& target) {
    text::Output out(target);
    out.Write(text);
    out.Finish();
  });
}

}  // namespace perftrack::cli
