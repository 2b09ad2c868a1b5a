#include "perftrack/query/section.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace perftrack::query {
namespace {

// Holds the count, so that sorting never leaves the array.
struct Ranked {
  std::uint64_t count;
  const Record* record;
};

bool MoreCounted(const Ranked& a, const Ranked& b) {
  return a.count != b.count ? a.count > b.count : a.record < b.record;
}

bool MoreTime(const Ranked& a, const Ranked& b) {
  const double first = a.record->Seconds();
  const double second = b.record->Seconds();
  return first != second ? first > second : MoreCounted(a, b);
}

// Falling, and ties keep their order. It is a radix sort with a pass for each byte that any count
// uses, which on a million rows takes a fraction of the time of comparing them.
void SortByCount(std::vector<Ranked>& rows) {
  std::uint64_t used_bits = 0;
  for (const Ranked& row : rows) used_bits |= row.count;
  std::vector<Ranked> sorted(rows.size());
  for (int shift = 0; shift < 64 && used_bits >> shift != 0; shift += 8) {
    const auto digit = [shift](const Ranked& row) { return ~row.count >> shift & 0xff; };
    std::array<std::size_t, 256> next{};
    for (const Ranked& row : rows) ++next[digit(row)];
    std::size_t start = 0;
    for (std::size_t& entry : next) start += std::exchange(entry, start);
    for (const Ranked& row : rows) sorted[next[digit(row)]++] = row;
    rows.swap(sorted);
  }
}

}  // namespace

std::vector<Section> Sections(const Snapshot& snapshot) {
  std::vector<Section> sections;
  for (auto rest = snapshot.records(); !rest.empty();) {
    const Record& first = rest.front();
    const auto end = std::partition_point(rest.begin(), rest.end(), [&](const Record& record) {
      return record.kind == first.kind && record.category == first.category;
    });
    sections.push_back({first.category, first.kind, {rest.begin(), end}});
    rest = {end, rest.end()};
  }
  return sections;
}

std::vector<Summary> SummariesByTime(const Snapshot& snapshot) {
  std::vector<Summary> summaries;
  for (const Section& section : Sections(snapshot))
    summaries.push_back({section, model::AddUp(section.records)});
  std::stable_sort(summaries.begin(), summaries.end(), [](const Summary& a, const Summary& b) {
    return std::pair(a.totals.nanoseconds(), a.totals.count) >
           std::pair(b.totals.nanoseconds(), b.totals.count);
  });
  return summaries;
}

std::vector<const Record*> TopRecords(const Section& section, std::size_t top,
                                      std::optional<Order> order) {
  if (order) return Sort(section.records, *order, top);
  std::vector<Ranked> rows;
  rows.reserve(section.records.size());
  for (const Record& record : section.records) rows.push_back({record.count, &record});
  if (const std::size_t shown = Shown(rows.size(), top); shown < rows.size()) {
    const auto end = rows.begin() + static_cast<std::ptrdiff_t>(shown);
    const bool has_time = std::any_of(section.records.begin(), section.records.end(),
                                      [](const Record& record) { return record.Seconds() != 0; });
    std::partial_sort(rows.begin(), end, rows.end(), has_time ? MoreTime : MoreCounted);
    rows.resize(shown);
    std::sort(rows.begin(), rows.end(),
              [](const Ranked& a, const Ranked& b) { return a.record < b.record; });
  }
  SortByCount(rows);
  std::vector<const Record*> records;
  records.reserve(rows.size());
  for (const Ranked& row : rows) records.push_back(row.record);
  return records;
}

}  // namespace perftrack::query
