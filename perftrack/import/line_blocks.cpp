#include "perftrack/import/line_blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "perftrack/text/scan.hpp"

namespace perftrack::importing {
namespace {

// Small enough to be still in the cache when it is parsed.
constexpr std::size_t kBlockSize = std::size_t{128} << 10;

// One thread reads at a time, and that cannot feed more than this many.
constexpr std::size_t kMostThreads = 16;

}  // namespace

bool LineBlocks::Next(std::string& block) {
  block.assign(rest_);
  rest_.clear();
  bool more = file_.Append(block, kBlockSize);
  if (!std::exchange(started_, true)) {
    block.erase(0, block.size() - text::WithoutByteOrderMark(block).size());
    if (block.find('\n') == std::string::npos && text::TrimEnd(block).find('\r') < block.size()) {
      throw Error("its lines end in CR alone; save it with LF or CRLF");
    }
  }
  // The extra byte is room for a CR.
  for (std::size_t searched = 0; more && searched <= kLongestLine + 1;) {
    if (block.find('\n', searched) != std::string::npos) {
      const std::size_t end = block.rfind('\n') + 1;
      rest_.assign(block, end);
      block.resize(end);
      break;
    }
    searched = block.size();
    more = file_.Append(block, kBlockSize);
  }
  return !block.empty();
}

void ThrowLongLine() {
  throw Error(fmt::format("the line is over the limit of {} MiB", kLongestLine >> 20));
}

void ThrowOnLine(std::uint64_t number, std::string_view cause) {
  throw Error(fmt::format("line {}: {}", number, cause));
}

std::uint64_t ForEachLine(os::InputFile& file,
                          const std::function<void(std::string_view, std::uint64_t)>& read) {
  LineBlocks blocks(file);
  std::uint64_t number = 0;
  for (std::string block; blocks.Next(block);) {
    try {
      SplitLines(block, number, [&](const Line& line) { read(line.text, number); });
    } catch (const PlacedError&) {
      throw;
    } catch (const Error& error) {
      ThrowOnLine(number, error.what());
    }
  }
  return number;
}

SharedBlocks::SharedBlocks(os::InputFile& file)
    : most_threads_(std::min(file.Size().value_or(SIZE_MAX) / kBlockSize + 1, kMostThreads)),
      blocks_(file) {}

void SharedBlocks::Drain(const std::function<void(std::string_view, std::uint64_t&)>& read) {
  std::unique_lock lock(mutex_);
  // It stays stopped at the end of the file, and if reading throws.
  for (std::string block; !std::exchange(stopped_, true) && blocks_.Next(block);) {
    stopped_ = false;
    Outcome& reserved = pending_.emplace_back();
    lock.unlock();
    Outcome outcome;
    try {
      read(block, outcome.lines);
    } catch (const Error& error) {
      outcome.error = error.what();
    }
    outcome.known = true;
    lock.lock();
    if (outcome.error) stopped_ = true;
    reserved = std::move(outcome);
    while (!pending_.empty() && pending_.front().known && !pending_.front().error) {
      lines_ += pending_.front().lines;
      pending_.pop_front();
    }
  }
}

std::uint64_t SharedBlocks::Finish() const {
  if (!pending_.empty()) ThrowOnLine(lines_ + pending_.front().lines, *pending_.front().error);
  return lines_;
}

}  // namespace perftrack::importing
