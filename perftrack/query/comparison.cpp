#include "perftrack/query/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/query/section.hpp"

namespace perftrack::query {
namespace {

double Variance(const Snapshot& snapshot, const Change& change) {
  const Record* record = model::FindRecord(
      snapshot.records(), {change.category, change.key, 0, change.kind, change.module});
  return record == nullptr ? 0 : static_cast<double>(record->measures->variance);
}

auto Size(const Delta& delta) { return model::SizeOfChange(delta.nanoseconds(), delta.count()); }

}  // namespace

std::string_view Delta::status() const {
  if (before == after) return nanoseconds() == 0 ? "same" : "changed";
  return before == 0 ? "new" : after == 0 ? "vanished" : "changed";
}

Comparison::Comparison(Difference difference, std::size_t top)
    : difference_(std::move(difference)), shown_(Shown(difference_.size(), top)) {
  std::map<std::pair<std::string_view, Kind>, Delta> sums;
  const auto add = [&](const Snapshot& side, Int128 Delta::*count, double Delta::*nanoseconds) {
    for (const Section& section : Sections(side)) {
      const model::Totals totals = model::AddUp(section.records);
      Delta& sum = sums[{section.category, section.kind}];
      sum.category = section.category;
      sum.kind = section.kind;
      sum.*count = totals.count;
      sum.*nanoseconds = totals.nanoseconds();
      sum.variance += totals.variance;
    }
  };
  add(before(), &Delta::before, &Delta::ns_before);
  add(after(), &Delta::after, &Delta::ns_after);
  for (const auto& sum : sums) totals_.push_back(sum.second);
  std::stable_sort(totals_.begin(), totals_.end(),
                   [](const Delta& a, const Delta& b) { return Size(a) > Size(b); });
}

Delta Comparison::Key(std::size_t rank) const {
  const Change& change = difference_.begin()[rank];
  const bool sampled = change.kind == Kind::kSampled;
  // Scopes count whole nanoseconds, which the trip through seconds blurs.
  const auto nanoseconds = [&](double seconds) {
    return model::IsScope(change.kind) ? std::round(seconds * 1e9) : seconds * 1e9;
  };
  return {.category = change.category,
          .key = change.key,
          .module = change.module,
          .kind = change.kind,
          .before = change.before,
          .after = change.after,
          .ns_before = nanoseconds(change.seconds_before),
          .ns_after = nanoseconds(change.seconds_after),
          .variance = sampled ? Variance(before(), change) + Variance(after(), change) : 0};
}

}  // namespace perftrack::query
