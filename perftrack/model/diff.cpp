#include <algorithm>
#include <cmath>
#include <perftrack/diff.hpp>

#include "perftrack/model/snapshot_data.hpp"

namespace perftrack {
namespace {

std::int64_t Subtract(std::uint64_t after, std::uint64_t before) {
  return static_cast<std::int64_t>(
      std::clamp<Int128>(Int128{after} - Int128{before}, INT64_MIN, INT64_MAX));
}

// The change in the first kind that either side has, so that kinds never mix.
template <class CountOf>
std::int64_t ChangeIn(const Snapshot& before, const Snapshot& after, CountOf count) {
  for (const Kind kind : kKinds) {
    const std::uint64_t old_count = count(before, kind);
    const std::uint64_t new_count = count(after, kind);
    if (old_count != 0 || new_count != 0) return Subtract(new_count, old_count);
  }
  return 0;
}

auto Size(const Change& change) {
  return std::pair(std::abs(change.seconds()), std::max(change.count(), -change.count()));
}

}  // namespace

Difference::Difference(const Snapshot& before, const Snapshot& after, Modules modules)
    : before_(modules == Modules::kSum ? before.SumModules() : before),
      after_(modules == Modules::kSum ? after.SumModules() : after) {
  const Record absent;
  const Record* old = before_.begin();
  const Record* now = after_.begin();
  const Record* const old_end = before_.end();
  const Record* const now_end = after_.end();
  while (old != old_end || now != now_end) {
    const std::strong_ordering order = old == old_end ? std::strong_ordering::greater
                                       : now == now_end
                                           ? std::strong_ordering::less
                                           : model::Identity(*old) <=> model::Identity(*now);
    const Record& a = std::is_lteq(order) ? *old++ : absent;
    const Record& b = std::is_gteq(order) ? *now++ : absent;
    const Record& named = std::is_lteq(order) ? a : b;
    // Measured prices differ a little from run to run, which is no change in the program.
    if (a.count == b.count && (named.kind == Kind::kEvent || a.Seconds() == b.Seconds())) continue;
    changes_.push_back({named.category, named.key, named.kind, named.module, a.count, b.count,
                        a.Seconds(), b.Seconds()});
  }
  std::stable_sort(changes_.begin(), changes_.end(),
                   [](const Change& a, const Change& b) { return Size(a) > Size(b); });
}

std::int64_t Difference::Count(CategoryName category, std::string_view key) const {
  return ChangeIn(before_, after_,
                  [&](const Snapshot& side, Kind kind) { return side.Count(category, key, kind); });
}

std::int64_t Difference::Total(CategoryName category) const {
  return ChangeIn(before_, after_,
                  [&](const Snapshot& side, Kind kind) { return side.Total(category, kind); });
}

}  // namespace perftrack
