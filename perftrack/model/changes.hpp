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

PERFTRACK_CXX_API ChangeSize SizeOfChange(double time, Int128 count, double sum);

struct RankedPair : RecordPair {
  ChangeSize size;
  std::size_t place = 0;  // In the order of the snapshots, which settles ties.
};

// The pairs that differ in any figure. The `top` largest come first and in order; 0 means all.
// Unless modules are split, each side must have one record for each key.
PERFTRACK_CXX_API std::vector<RankedPair> RankChanges(std::span<const Record> before,
                                                      std::span<const Record> after,
                                                      Modules modules, std::size_t top);

// The same pairs, in the order of the snapshots.
PERFTRACK_CXX_API void ForEachChange(std::span<const Record> before, std::span<const Record> after,
                                     Modules modules, const std::function<void(RecordPair)>& visit);

// Both sides, with the prices that Difference::before describes.
PERFTRACK_CXX_API std::array<Snapshot, 2> PriceAlike(const Snapshot& before, const Snapshot& after);

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_CHANGES_HPP_
