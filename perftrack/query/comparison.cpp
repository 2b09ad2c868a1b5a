#include "perftrack/query/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/query/section.hpp"

namespace perftrack::query {
namespace {

// Adds what a Change lacks. `open` is the field for this side.
void AddMeasures(const Snapshot& side, Delta& delta, Int128 Delta::*open) {
  const Record* scope =
      model::FindRecord(side.records(), {delta.category, delta.key, 0, delta.kind, delta.module});
  if (scope == nullptr) return;
  delta.variance += static_cast<double>(scope->measures->variance);
  delta.*open = scope->measures->open;
}

auto Size(const Delta& delta) { return model::SizeOfChange(delta.nanoseconds(), delta.count()); }

}  // namespace

std::string_view Delta::status() const {
  if (before == after) return nanoseconds() == 0 ? "same" : "changed";
  // After a reset, a scope may have time and no calls.
  if (before == 0 && ns_before == 0) return "new";
  return after == 0 && ns_after == 0 ? "vanished" : "changed";
}

std::string_view Delta::open_sides() const {
  if (open_before == 0) return open_after == 0 ? "" : "after";
  return open_after == 0 ? "before" : "both";
}

Comparison::Comparison(Difference difference, std::size_t top)
    : difference_(std::move(difference)), shown_(Shown(difference_.size(), top)) {
  std::map<std::pair<std::string_view, Kind>, Delta> sums;
  const auto add = [&](const Snapshot& side, Int128 Delta::*count, double Delta::*nanoseconds,
                       Int128 Delta::*open) {
    for (const Section& section : Sections(side)) {
      const model::Totals totals = model::AddUp(section.records);
      Delta& sum = sums[{section.category, section.kind}];
      sum.category = section.category;
      sum.kind = section.kind;
      sum.*count = totals.count;
      sum.*nanoseconds = totals.nanoseconds();
      sum.*open = totals.open;
      sum.variance += totals.variance;
      sum.nesting_known &= totals.nesting_known;
    }
  };
  add(before(), &Delta::before, &Delta::ns_before, &Delta::open_before);
  add(after(), &Delta::after, &Delta::ns_after, &Delta::open_after);
  for (auto& [name, sum] : sums) {
    if (!sum.nesting_known) sum.ns_before = sum.ns_after = 0;
    totals_.push_back(sum);
  }
  std::stable_sort(totals_.begin(), totals_.end(),
                   [](const Delta& a, const Delta& b) { return Size(a) > Size(b); });
}

Delta Comparison::Key(std::size_t rank) const {
  const Change& change = difference_.begin()[rank];
  // Scopes count whole nanoseconds, which the trip through seconds blurs.
  const auto nanoseconds = [&](double seconds) {
    return model::IsScope(change.kind) ? std::round(seconds * 1e9) : seconds * 1e9;
  };
  Delta delta{.category = change.category,
              .key = change.key,
              .module = change.module,
              .kind = change.kind,
              .before = change.before,
              .after = change.after,
              .ns_before = nanoseconds(change.seconds_before),
              .ns_after = nanoseconds(change.seconds_after)};
  if (model::IsScope(delta.kind)) {
    AddMeasures(before(), delta, &Delta::open_before);
    AddMeasures(after(), delta, &Delta::open_after);
  }
  return delta;
}

}  // namespace perftrack::query
