#include "perftrack/store/view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <perftrack/error.hpp>

namespace perftrack::store {

View::View(std::span<const std::string_view> chunks) : start_(chunks.front().data()) {
  std::vector<const Block*> blocks;
  for (std::string_view rest : chunks) {
    if (rest.data() == start_) rest.remove_prefix(sizeof(Header));
    while (rest.size() >= sizeof(Block)) {
      const auto* block = reinterpret_cast<const Block*>(rest.data());
      const std::uint32_t size = Load(block->size, kAcquire);
      if (size == 0) {
        // `used` is stored later than `size`, so a second look tells a new block from damage.
        if (Load(block->used, kAcquire) != 0 && Load(block->size) == 0) {
          Fail(block, "a block has no size");
        }
        break;
      }
      if (size % 64 != 0 || size > rest.size()) Fail(block, "a block has a wrong size");
      blocks.push_back(block);
      rest.remove_prefix(size);
    }
  }
  // Backwards, so that whatever a shard wrote before an item that is seen is seen too.
  blocks_.resize(blocks.size());
  for (std::size_t i = blocks.size(); i-- > 0;) {
    const std::uint32_t used = Load(blocks[i]->used, kAcquire);
    if (used % 8 != 0 || used > Load(blocks[i]->size) - sizeof(Block)) {
      Fail(blocks[i], "a block uses more than its size");
    }
    blocks_[i] = {reinterpret_cast<const char*>(blocks[i] + 1), used};
    bytes_ += used;
    if (used != 0) {
      by_address_.emplace_back(reinterpret_cast<std::uintptr_t>(blocks[i]->address) + sizeof(Block),
                               blocks_[i]);
    }
  }
  std::sort(by_address_.begin(), by_address_.end(),
            [](auto& a, auto& b) { return a.first < b.first; });
}

const void* View::Find(std::uintptr_t address, std::size_t size) const {
  const auto after = std::partition_point(by_address_.begin(), by_address_.end(),
                                          [&](auto& block) { return block.first <= address; });
  if (after == by_address_.begin()) return nullptr;
  const auto& [start, bytes] = after[-1];
  const std::size_t at = address - start;
  return at % 8 == 0 && at < bytes.size() && size <= bytes.size() - at ? bytes.data() + at
                                                                       : nullptr;
}

void View::Fail(const void* where, std::string_view cause) const {
  throw Error(fmt::format(
      "corrupt live file at byte {}: {}",
      reinterpret_cast<std::uintptr_t>(where) - reinterpret_cast<std::uintptr_t>(start_), cause));
}

}  // namespace perftrack::store
