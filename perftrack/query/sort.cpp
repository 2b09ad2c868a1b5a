#include "perftrack/query/sort.hpp"

#include <algorithm>
#include <array>
#include <perftrack/diff.hpp>

#include "perftrack/query/section.hpp"
#include "perftrack/text/natural_order.hpp"

namespace perftrack {

std::string_view OrderName(Order order) {
  constexpr std::array kNames{"count", "time", "sum", "mean", "p99", "max", "name"};
  return kNames.at(static_cast<std::size_t>(order));
}

std::optional<long double> query::SortFigure(const Record& record, Order order) {
  const auto figure = [&](Figure which) -> std::optional<long double> {
    const std::optional<Int128> amount = FigureOf(record, which);
    return amount ? std::optional(static_cast<long double>(*amount)) : std::nullopt;
  };
  const Figure sum = record.kind == Kind::kValue ? Figure::kSum : Figure::kTime;
  switch (order) {
    case Order::kCount:
      return record.count;
    case Order::kTime:
      return figure(Figure::kTime);
    case Order::kSum:
      return figure(sum);
    case Order::kMean:
      if (record.measures && !record.measures->values.empty())
        return record.measures->values.mean();
      if (const auto total = figure(sum); total && record.count != 0) return *total / record.count;
      return std::nullopt;
    case Order::kP99:
      return figure(Figure::kP99);
    case Order::kMax:
      return figure(Figure::kMax);
    default:
      return std::nullopt;
  }
}

bool query::IsBeforeByName(const Record& a, const Record& b) {
  const text::NaturalOrder before;
  if (a.category != b.category) return before(a.category, b.category);
  if (a.key != b.key) return before(a.key, b.key);
  for (const Split split : kSplits) {
    if (PartOf(a, split) != PartOf(b, split)) return before(PartOf(a, split), PartOf(b, split));
  }
  return a.kind < b.kind;
}

std::vector<const Record*> Sort(std::span<const Record> records, Order order, std::size_t top) {
  struct Row {
    std::optional<long double> figure;
    const Record* record;
  };
  std::vector<Row> rows;
  rows.reserve(records.size());
  for (const Record& record : records) rows.push_back({query::SortFigure(record, order), &record});
  const auto before = [&](const Row& a, const Row& b) {
    if (order == Order::kName) return query::IsBeforeByName(*a.record, *b.record);
    if (a.figure != b.figure) return a.figure > b.figure;
    if (a.record->count != b.record->count) return a.record->count > b.record->count;
    return a.record < b.record;
  };
  const auto end = rows.begin() + static_cast<std::ptrdiff_t>(query::Shown(rows.size(), top));
  std::nth_element(rows.begin(), end, rows.end(), before);
  std::sort(rows.begin(), end, before);
  std::vector<const Record*> sorted;
  for (const Row& row : std::span(rows.begin(), end)) sorted.push_back(row.record);
  return sorted;
}

}  // namespace perftrack
