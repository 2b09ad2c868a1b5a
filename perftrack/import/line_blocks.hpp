// Streaming a text file line by line.
#ifndef PERFTRACK_IMPORT_LINE_BLOCKS_HPP_
#define PERFTRACK_IMPORT_LINE_BLOCKS_HPP_

#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <perftrack/error.hpp>
#include <string>
#include <string_view>

#include "perftrack/os/input_file.hpp"

namespace perftrack::importing {

// In bytes, without the line's end. It bounds the memory that a file with no lines can take.
constexpr std::size_t kLongestLine = std::size_t{16} << 20;

// Cuts a file, less its byte order mark, into blocks of whole lines.
class LineBlocks {
 public:
  explicit LineBlocks(os::InputFile& file) : file_(file) {}

  // Replaces `block` with the next one, or returns false at the end. A block lacks a final newline
  // only if the file does, or if its line is too long.
  bool Next(std::string& block);

 private:
  os::InputFile& file_;
  std::string rest_;
  bool started_ = false;
};

struct Line {
  std::string_view text;  // Without LF or CRLF.
  bool terminated;
};

// An Error whose message names a line already.
struct PlacedError : Error {
  using Error::Error;
};

[[noreturn]] void ThrowLongLine();
[[noreturn]] void ThrowOnLine(std::uint64_t number, std::string_view cause);

// Calls `read(line)` for each line, having added one to `number`.
template <class Read>
void SplitLines(std::string_view block, std::uint64_t& number, Read&& read) {
  while (!block.empty()) {
    const std::size_t end = block.find('\n');
    Line line{block.substr(0, end), end != std::string_view::npos};
    block.remove_prefix(line.terminated ? end + 1 : block.size());
    if (line.text.ends_with('\r')) line.text.remove_suffix(1);
    ++number;
    if (line.text.size() > kLongestLine) ThrowLongLine();
    read(line);
  }
}

// Calls `read(text, number)` for each line in order, and returns how many there were. An Error
// gets the number of the line put in front.
std::uint64_t ForEachLine(os::InputFile& file,
                          const std::function<void(std::string_view, std::uint64_t)>& read);

// Deals a file's blocks out to several threads, and ends as if one had read them in order.
class SharedBlocks {
 public:
  explicit SharedBlocks(os::InputFile& file);

  // How many threads the file can keep busy.
  std::size_t most_threads() const { return most_threads_; }

  // Calls `read(block, number)` for blocks until none is left; it passes both to SplitLines.
  void Drain(const std::function<void(std::string_view, std::uint64_t&)>& read);

  // Once all have drained: the number of lines. Throws the first Error in the file, with its line.
  std::uint64_t Finish() const;

 private:
  struct Outcome {
    bool known = false;
    std::uint64_t lines = 0;
    std::optional<std::string> error;
  };

  const std::size_t most_threads_;
  std::mutex mutex_;  // For the rest.
  LineBlocks blocks_;
  bool stopped_ = false;
  std::deque<Outcome> pending_;  // From the first block that is being read, or has failed.
  std::uint64_t lines_ = 0;      // Before that block.
};

}  // namespace perftrack::importing

#endif  // PERFTRACK_IMPORT_LINE_BLOCKS_HPP_
