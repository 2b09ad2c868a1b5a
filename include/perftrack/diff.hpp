// What changed between two snapshots.
#ifndef PERFTRACK_DIFF_HPP_
#define PERFTRACK_DIFF_HPP_

#include <perftrack/cxx_api.hpp>
#if PERFTRACK_HAS_CXX_API

#include <optional>
#include <perftrack/snapshot.hpp>

namespace perftrack {

enum class Figure : std::uint8_t {
  kCount,
  kSum,   // Of values.
  kTime,  // Record::Seconds, in whole nanoseconds.
  kP50,   // These three are of values, or of the nanoseconds of a timer's calls.
  kP99,
  kMax,
};
constexpr Figure kFigures[] = {Figure::kCount, Figure::kSum, Figure::kTime,
                               Figure::kP50,   Figure::kP99, Figure::kMax};

// "count", "sum", "time", "p50", "p99" or "max".
PERFTRACK_CXX_API std::string_view FigureName(Figure figure);

// Unset where the record has no such figure.
PERFTRACK_CXX_API std::optional<Int128> FigureOf(const Record& record, Figure figure);

// One key that changed. The text and the records belong to the Difference.
struct Change {
  std::string_view category{};
  std::string_view key{};
  Kind kind = Kind::kEvent;
  std::string_view module{};  // Empty unless the difference is by module.
  std::uint64_t before = 0;   // 0 for a new key.
  std::uint64_t after = 0;    // 0 for a key that vanished.
  double seconds_before = 0;  // See Record::Seconds.
  double seconds_after = 0;
  const Record* record_before = nullptr;  // Null on a side that lacks the key.
  const Record* record_after = nullptr;
  const Context* context = nullptr;  // Null unless the difference is by a further split.

  Int128 count() const { return Int128{after} - Int128{before}; }
  double seconds() const { return seconds_after - seconds_before; }

  std::optional<Int128> Before(Figure figure) const {
    return record_before != nullptr ? FigureOf(*record_before, figure) : std::nullopt;
  }
  std::optional<Int128> After(Figure figure) const {
    return record_after != nullptr ? FigureOf(*record_after, figure) : std::nullopt;
  }
};

class PERFTRACK_CXX_API Difference {
 public:
  Difference(const Snapshot& before, const Snapshot& after, Splits by = {});

  // After minus before, held to the range of the type.
  std::int64_t Count(CategoryName category, std::string_view key) const;
  std::int64_t Total(CategoryName category) const;

  // Keys of which any figure changed: by the size of the change in time, then in count or sum.
  const Change* begin() const& { return changes_.data(); }
  const Change* end() const& { return begin() + size(); }
  void begin() const&& = delete;
  void end() const&& = delete;
  std::size_t size() const { return changes_.size(); }
  bool empty() const { return changes_.empty(); }

  // The two snapshots, repriced so that an event of a category costs the same in both: its mean
  // cost in the later one, or else in the earlier. Costs that were measured in place stay as they
  // are, unless the user gave a price.
  const Snapshot& before() const& { return before_; }
  const Snapshot& after() const& { return after_; }
  Snapshot before() const&& { return before_; }
  Snapshot after() const&& { return after_; }

 private:
  Snapshot before_;
  Snapshot after_;
  std::vector<Change> changes_;
};

inline Difference Diff(const Snapshot& before, const Snapshot& after, Splits by = {}) {
  return {before, after, by};
}

}  // namespace perftrack

#endif  // PERFTRACK_HAS_CXX_API
#endif  // PERFTRACK_DIFF_HPP_
