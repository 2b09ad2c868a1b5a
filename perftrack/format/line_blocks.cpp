#include "perftrack/format/line_blocks.hpp"

#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "perftrack/text/scan.hpp"

namespace perftrack::format {
namespace {

// Small enough to be still in the cache when it is parsed.
constexpr std::size_t kBlockSize = std::size_t{128} << 10;

// One thread reads, and it cannot feed more than this many.
constexpr std::size_t kBlocksInFlight = 16;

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

std::uint64_t ForEachBlockInParallel(
    os::InputFile& file, const std::function<void(std::string_view, std::uint64_t&)>& read) {
  struct alignas(64) Block {
    std::string text;
    std::uint64_t lines = 0;
    std::optional<std::string> error;
  };
  // Blocks leave the pipeline in order, so the oldest of the ring is always free.
  std::vector<Block> ring(
      std::min<std::size_t>(2 * tbb::this_task_arena::max_concurrency(), kBlocksInFlight));
  LineBlocks blocks(file);
  std::size_t started = 0;
  std::uint64_t lines = 0;
  const auto fill = [&](tbb::flow_control& control) {
    Block* block = &ring[started++ % ring.size()];
    if (!blocks.Next(block->text)) control.stop();
    return block;
  };
  const auto parse = [&](Block* block) {
    block->lines = 0;
    try {
      read(block->text, block->lines);
    } catch (const Error& error) {
      block->error = error.what();
    }
    return block;
  };
  const auto count = [&](Block* block) {
    lines += block->lines;
    if (block->error) ThrowOnLine(lines, *block->error);
  };
  // While it waits, this thread must not start another file with the same sum.
  tbb::this_task_arena::isolate([&] {
    using tbb::filter_mode;
    tbb::parallel_pipeline(ring.size(),
                           tbb::make_filter<void, Block*>(filter_mode::serial_in_order, fill) &
                               tbb::make_filter<Block*, Block*>(filter_mode::parallel, parse) &
                               tbb::make_filter<Block*, void>(filter_mode::serial_in_order, count));
  });
  return lines;
}

}  // namespace perftrack::format
