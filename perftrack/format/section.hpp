// A snapshot as reports divide it: by category and kind, so that kinds never mix.
#ifndef PERFTRACK_FORMAT_SECTION_HPP_
#define PERFTRACK_FORMAT_SECTION_HPP_

#include <perftrack/snapshot.hpp>

namespace perftrack::format {

struct Section {
  std::string_view category;
  Kind kind = Kind::kEvent;
  std::span<const Record> records;
};

// In the snapshot's order.
std::vector<Section> Sections(const Snapshot& snapshot);

struct Totals {
  Int128 count = 0;
  // For timers this is self time, because the totals of nested timers overlap.
  double nanoseconds = 0;
  double variance = 0;
};

Totals AddUp(const Section& section);

struct Summary : Section {
  Totals totals;
};

// By falling time, then by falling count.
std::vector<Summary> SummariesByTime(const Snapshot& snapshot);

// The `top` records that matter most, or all if it is 0: scopes by time and the others by count.
// They come by falling count, and ties in the snapshot's order.
std::vector<const Record*> TopRecords(const Section& section, std::size_t top);

// The record with the category, kind, key and module of `like`, or null.
const Record* FindRecord(const Snapshot& snapshot, const Record& like);

// How many of `size` rows a limit of `top` shows.
inline std::size_t Shown(std::size_t size, std::size_t top) {
  return top == 0 ? size : std::min(size, top);
}

inline bool IsScope(Kind kind) { return kind == Kind::kTimer || kind == Kind::kSampled; }

// A timer's self time. One from another tool's log has no cycles or nesting: its time is its own.
inline Int128 SelfNanoseconds(const Measures& timer) {
  return timer.cycles == 0 && timer.self_ns == 0 ? timer.values.sum() : timer.self_ns;
}

// Half the width of an estimate's 95% confidence interval, in whole nanoseconds.
Int128 Margin(double variance);
inline Int128 Margin(const Measures& measures) {
  return Margin(static_cast<double>(measures.variance));
}

}  // namespace perftrack::format

#endif  // PERFTRACK_FORMAT_SECTION_HPP_
