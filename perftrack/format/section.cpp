#include "perftrack/format/section.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/radix_sort.hpp"
#include "perftrack/model/snapshot_data.hpp"

namespace perftrack::format {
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

Totals AddUp(const Section& section) {
  Totals totals;
  Int128 time = 0;
  for (const Record& record : section.records) {
    totals.count += record.count;
    if (section.kind == Kind::kEvent) {
      model::AddTo(time, record.cost_fs);
    } else if (section.kind == Kind::kTimer) {
      model::AddTo(time, SelfNanoseconds(*record.measures));
    } else if (section.kind == Kind::kSampled) {
      model::AddTo(time, record.measures->estimate_ns);
      totals.variance += static_cast<double>(record.measures->variance);
    }
  }
  totals.nanoseconds = static_cast<double>(time) / (section.kind == Kind::kEvent ? 1e6 : 1);
  return totals;
}

std::vector<Summary> SummariesByTime(const Snapshot& snapshot) {
  std::vector<Summary> summaries;
  for (const Section& section : Sections(snapshot)) summaries.push_back({section, AddUp(section)});
  std::stable_sort(summaries.begin(), summaries.end(), [](const Summary& a, const Summary& b) {
    return std::tie(a.totals.nanoseconds, a.totals.count) >
           std::tie(b.totals.nanoseconds, b.totals.count);
  });
  return summaries;
}

std::vector<const Record*> TopRecords(const Section& section, std::size_t top) {
  std::vector<Ranked> rows;
  rows.reserve(section.records.size());
  for (const Record& record : section.records) rows.push_back({record.count, &record});
  if (const std::size_t shown = Shown(rows.size(), top); shown < rows.size()) {
    const auto end = rows.begin() + static_cast<std::ptrdiff_t>(shown);
    std::partial_sort(rows.begin(), end, rows.end(),
                      IsScope(section.kind) ? MoreTime : MoreCounted);
    rows.resize(shown);
    std::sort(rows.begin(), rows.end(), MoreCounted);
  } else {
    model::StableSortBy(rows, [](const Ranked& row) { return ~row.count; });
  }
  std::vector<const Record*> records;
  records.reserve(rows.size());
  for (const Ranked& row : rows) records.push_back(row.record);
  return records;
}

const Record* FindRecord(const Snapshot& snapshot, const Record& like) {
  const Record* found = std::partition_point(
      snapshot.begin(), snapshot.end(),
      [&](const Record& record) { return model::Identity(record) < model::Identity(like); });
  const bool same = found != snapshot.end() && model::Identity(*found) == model::Identity(like);
  return same ? found : nullptr;
}

Int128 Margin(double variance) {
  return static_cast<Int128>(std::round(1.96 * std::sqrt(std::max(variance, 0.0))));
}

}  // namespace perftrack::format
