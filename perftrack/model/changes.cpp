#include "perftrack/model/changes.hpp"

#include <algorithm>
#include <cmath>

#include "perftrack/model/text_pool.hpp"
#include "perftrack/model/totals.hpp"

namespace perftrack {

std::string_view FigureName(Figure figure) {
  constexpr std::array kNames{"count", "sum", "time", "p50", "p99", "max"};
  return kNames.at(static_cast<std::size_t>(figure));
}

std::optional<Int128> FigureOf(const Record& record, Figure figure) {
  if (figure == Figure::kCount) return record.count;
  if (record.kind == Kind::kEvent || !record.measures) {
    if (figure != Figure::kTime || record.cost_fs == 0) return std::nullopt;
    return model::WholeNanoseconds(record.cost_fs);
  }
  const Measures& measures = *record.measures;
  if (figure == Figure::kSum) {
    return model::HasSum(record) ? std::optional(measures.values.sum()) : std::nullopt;
  }
  if (figure == Figure::kTime) {
    const bool timed = record.kind == Kind::kTimer ||
                       (record.kind == Kind::kSampled && model::IsObserved(measures));
    return timed ? std::optional(model::TotalNanoseconds(record)) : std::nullopt;
  }
  return measures.values.Percentile(figure == Figure::kP50   ? 50
                                    : figure == Figure::kP99 ? 99
                                                             : 100);
}

namespace model {
namespace {

std::strong_ordering Compare(const Record& a, const Record& b, Splits by) {
  if (!SameText(a.category, b.category)) return a.category <=> b.category;
  if (a.kind != b.kind) return a.kind <=> b.kind;
  if (!SameText(a.key, b.key)) return a.key <=> b.key;
  if (by.empty()) return std::strong_ordering::equal;
  return a.module != b.module ? a.module <=> b.module
                              : ContextText{a.context} <=> ContextText{b.context};
}

ChangeSize SizeOf(RecordPair pair) {
  static const Record absent;
  const Record& a = pair.before != nullptr ? *pair.before : absent;
  const Record& b = pair.after != nullptr ? *pair.after : absent;
  const auto sum = [](const Record& record) {
    if (record.kind != Kind::kValue) return 0.0;
    const Distribution& values = record.measures->values;
    return static_cast<double>(HasSum(record) ? values.sum() : values.max());
  };
  const auto count = static_cast<double>(Int128{b.count} - a.count);
  return {std::abs(b.Seconds() - a.Seconds()),
          std::max(std::abs(count), std::abs(sum(b) - sum(a)))};
}

}  // namespace

bool Differ(RecordPair pair) {
  if (pair.before == nullptr || pair.after == nullptr) return true;
  const Record& a = *pair.before;
  const Record& b = *pair.after;
  if (a.count != b.count) return true;
  if (!a.measures && a.cost_fs == b.cost_fs) return false;
  return std::any_of(std::begin(kFigures), std::end(kFigures),
                     [&](Figure figure) { return FigureOf(a, figure) != FigureOf(b, figure); });
}

void ForEachPair(std::span<const Record> before, std::span<const Record> after, Splits by,
                 const std::function<void(RecordPair)>& visit) {
  auto old = before.begin();
  auto now = after.begin();
  while (old != before.end() || now != after.end()) {
    const std::strong_ordering order = old == before.end()  ? std::strong_ordering::greater
                                       : now == after.end() ? std::strong_ordering::less
                                                            : Compare(*old, *now, by);
    visit({std::is_lteq(order) ? &*old++ : nullptr, std::is_gteq(order) ? &*now++ : nullptr});
  }
}

std::vector<RankedPair> RankChanges(std::span<const Record> before, std::span<const Record> after,
                                    Splits by, std::size_t top, const SizePair& size) {
  std::vector<RankedPair> changes;
  changes.reserve(before.size() + after.size());
  ForEachPair(before, after, by, [&](RecordPair pair) {
    const auto change = size           ? size(pair)
                        : Differ(pair) ? std::optional(SizeOf(pair))
                                       : std::nullopt;
    if (change) changes.push_back({pair, *change, changes.size()});
  });
  const auto larger = [](const RankedPair& a, const RankedPair& b) {
    return a.size != b.size ? a.size > b.size : a.index < b.index;
  };
  if (top == 0 || top >= changes.size()) {
    std::sort(changes.begin(), changes.end(), larger);
  } else {
    std::partial_sort(changes.begin(), changes.begin() + static_cast<std::ptrdiff_t>(top),
                      changes.end(), larger);
  }
  return changes;
}

}  // namespace model
}  // namespace perftrack
