// Lining up the records of two snapshots.
#ifndef PERFTRACK_MODEL_CHANGES_HPP_
#define PERFTRACK_MODEL_CHANGES_HPP_

#include <array>
#include <perftrack/diff.hpp>

namespace perftrack::model {

// One key on both sides. It is null on a side that lacks it.
struct RecordPair {
  const Record* before = nullptr;
  const Record* after = nullptr;

  const Record& named() const { return before != nullptr ? *before : *after; }
};

// What changes are ranked by: the time first.
struct ChangeSize {
  double time = 0;
  double amount = 0;  // Of the count or the sum, whichever is more.

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison.
  friend auto operator<=>(const ChangeSize&, const ChangeSize&) = default;
};

struct RankedPair : RecordPair {
  ChangeSize size;
  std::size_t index = 0;  // In the order of the snapshots, which settles ties.
};

// Whether any figure differs.
PERFTRACK_CXX_API bool Differ(RecordPair pair);

// Each key, in the order of the snapshots. Both sides must be split by `by` and no more, or if that
// is empty, have one record for each key.
PERFTRACK_CXX_API void ForEachPair(std::span<const Record> before, std::span<const Record> after,
                                   Splits by, const std::function<void(RecordPair)>& visit);

// The size of a pair's change, or nothing to leave it out.
using SizePair = std::function<std::optional<ChangeSize>(RecordPair)>;

// By default, the pairs that differ. The `top` largest come first and in order; 0 means all.
PERFTRACK_CXX_API std::vector<RankedPair> RankChanges(std::span<const Record> before,
                                                      std::span<const Record> after, Splits by,
                                                      std::size_t top, const SizePair& size = {});

// Both sides, with the prices that Difference::before describes.
PERFTRACK_CXX_API std::array<Snapshot, 2> PriceAlike(const Snapshot& before, const Snapshot& after);

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_CHANGES_HPP_
