#ifndef PERFTRACK_MODEL_FLAT_INDEX_HPP_
#define PERFTRACK_MODEL_FLAT_INDEX_HPP_

#include <cstdint>
#include <utility>
#include <vector>

namespace perftrack::model {

// A hash index over items that the caller keeps in an array, numbered in the order they came.
class FlatIndex {
 public:
  // The number of the item with this hash for which `matches(number)` holds, and false; or else the
  // next number, which the caller must now fill, and true.
  template <class Matches>
  [[gnu::always_inline]] std::pair<std::size_t, bool> FindOrAdd(std::uint64_t full_hash,
                                                                Matches&& matches) {
    const auto hash = static_cast<std::uint32_t>(full_hash ^ full_hash >> 32);
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash & mask;
    for (; slots_[at].ordinal != 0; at = (at + 1) & mask) {
      const std::size_t number = slots_[at].ordinal - 1;
      if (slots_[at].hash == hash && matches(number)) return {number, false};
    }
    slots_[at] = {hash, ++size_};
    if (size_ > mask / 2) Grow();
    return {size_ - 1, true};
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t ordinal = 0;  // The item's number plus one; 0 in a free slot.
  };

  [[gnu::noinline]] void Grow() {
    std::vector<Slot> larger(slots_.size() * 2);
    const std::size_t mask = larger.size() - 1;
    for (const Slot& slot : slots_) {
      if (slot.ordinal == 0) continue;
      std::size_t at = slot.hash & mask;
      while (larger[at].ordinal != 0) at = (at + 1) & mask;
      larger[at] = slot;
    }
    slots_ = std::move(larger);
  }

  std::vector<Slot> slots_ = std::vector<Slot>(256);
  std::uint32_t size_ = 0;
};

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_FLAT_INDEX_HPP_
