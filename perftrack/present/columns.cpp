#include "perftrack/present/columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "perftrack/present/wording.hpp"
#include "perftrack/query/sort.hpp"
#include "perftrack/text/name.hpp"
#include "perftrack/text/width.hpp"

namespace perftrack::present {
namespace {

// A footnote has the whole name.
std::string ShortDivisor(std::string_view divisor) {
  constexpr std::size_t kLongest = 28;
  std::string name = text::ShowName(divisor);
  if (name.size() <= kLongest) return name;
  for (std::size_t width = kLongest; name.size() > kLongest; --width) {
    name.resize(text::FitWidth(name, width).size());
  }
  return name + "…";
}

void ShowSelfTime(const Subject& scope, Cell& cell) {
  const model::Totals& totals = scope.amounts.totals;
  if (!totals.nesting_known || scope.amounts.TimeText().empty()) return cell.Set("");
  const auto self = static_cast<double>(totals.self_ns);
  cell.Set(PlainTime(scope.amounts.kind, self), self);
}

// For those that have a time, but no duration of each call.
void ShowEstimatedMean(const Subject& subject, Cell& cell) {
  const auto mean =
      static_cast<double>(query::SortFigure(*subject.record, Order::kMean).value_or(0));
  cell.Set(mean == 0 ? "" : TimeRatioText(subject.amounts.kind, mean), mean);
}

}  // namespace

Amounts Amounts::Of(std::span<const Record> records, Keys keys) {
  Amounts amounts{.keys = keys};
  for (const Record& record : records) amounts.Add(record);
  return amounts;
}

void Amounts::Add(const Record& record) {
  kind = record.kind;
  totals.Add(record);
  if (model::IsScope(kind)) model::AddTo(total_ns, model::TotalNanoseconds(record));
  // What a key lacks is in "(other)", so a sum of all keys is exact.
  lower_bound |= record.lower_bound && keys == kOneKey;
}

double Amounts::operator[](Figure figure) const {
  if (figure == Figure::kCount) return static_cast<double>(totals.count);
  if (figure == Figure::kSum) return static_cast<double>(totals.sum);
  return model::IsScope(kind) && keys == kOneKey ? static_cast<double>(total_ns)
                                                 : totals.nanoseconds();
}

std::string Amounts::TimeText() const {
  if (keys == kSeveralKeys && !totals.nesting_known) return {};
  return present::TimeText(kind, (*this)[Figure::kTime], totals.variance);
}

void Amounts::Show(Figure figure, Cell& cell) const {
  if (figure == Figure::kTime) return cell.Set(TimeText(), (*this)[figure]);
  if (figure == Figure::kSum) return totals.has_sum ? cell.SetCount(totals.sum) : cell.Set("");
  lower_bound ? cell.SetLowerBound(totals.count) : cell.SetCount(totals.count);
}

void Columns::Add(Column column, Fill fill) {
  columns_.push_back(std::move(column));
  fills_.push_back(std::move(fill));
}

void Columns::AddAmount(Column column, Figure figure) {
  column.adds_up = figure;
  Add(std::move(column),
      [figure](const Subject& subject, Cell& cell) { subject.amounts.Show(figure, cell); });
}

void Columns::AddRatio(Figure figure, int dispensable) {
  if (divisor_.empty()) return;
  const std::string of = figure == Figure::kCount ? "" : std::string(FigureName(figure)) + ' ';
  Add({of + "per " + ShortDivisor(divisor_), dispensable},
      [figure](const Subject& subject, Cell& cell) {
        const Amounts& amounts = subject.amounts;
        const bool of_time = figure == Figure::kTime;
        if (subject.divisor == 0 || (of_time && amounts.TimeText().empty())) return cell.Set("");
        const double ratio = amounts[figure] / static_cast<double>(subject.divisor);
        if (of_time) return cell.Set(TimeRatioText(amounts.kind, ratio), ratio);
        cell.Set((amounts.lower_bound && figure == Figure::kCount ? ">=" : "") + RatioText(ratio),
                 ratio);
      });
}

void Columns::AddShare(Figure figure, double whole, int dispensable) {
  Add({"share", dispensable}, [figure, whole](const Subject& subject, Cell& cell) {
    cell.SetPercent(subject.amounts[figure], whole);
  });
}

void Columns::AddBar(Figure figure, double longest) {
  Add({"", 9, Column::kBar}, [figure, longest](const Subject& subject, Cell& cell) {
    cell.SetBar(subject.amounts[figure], longest);
  });
}

void Columns::AddSparkline(const query::Timeline& series) {
  if (series.empty()) return;
  Add({"rate", 3, Column::kSparkline}, [&series](const Subject& subject, Cell& cell) {
    cell.SetSparkline(series.Rates(subject.series, Cell::kLongestSparkline));
  });
}

void Columns::AddOpenCalls() {
  Add({"open"}, [](const Subject& subject, Cell& cell) {
    const Int128 open = subject.amounts.totals.open;
    open == 0 ? cell.Set("") : cell.SetCount(open);
  });
}

void Columns::AddOfValues(Column column, const std::function<double(const Distribution&)>& figure) {
  Add(std::move(column), [figure](const Subject& subject, Cell& cell) {
    const Distribution& values = subject.record->measures->values;
    if (values.empty()) return cell.Set("");
    const double value = figure(values);
    cell.Set(ValueText(subject.amounts.kind, value), value);
  });
}

void Columns::AddMeasures(std::span<const Record* const> records, std::optional<Order> order) {
  const Kind kind = records.front()->kind;
  // What the rows are sorted by always stays.
  const auto column = [&](std::string_view title, int dispensable) {
    return Column{std::string(title), order && OrderName(*order) == title ? 0 : dispensable};
  };
  if (kind == Kind::kEvent) {
    if (order == Order::kMean) Add({"mean"}, ShowEstimatedMean);
    return;
  }
  const auto any = [&](auto holds) {
    return std::any_of(records.begin(), records.end(),
                       [&](const Record* record) { return holds(*record, *record->measures); });
  };
  const auto percentile = [](double percent) {
    return [percent](const Distribution& values) {
      return static_cast<double>(values.Percentile(percent).value_or(0));
    };
  };
  if (model::IsScope(kind) && any([](const Record& scope, const Measures& measures) {
        return !measures.values.empty() && measures.values.count() != scope.count;
      })) {
    Add({"timed", 2}, [](const Subject& scope, Cell& cell) {
      cell.SetCount(scope.record->measures->values.count());
    });
  }
  if (model::IsScope(kind) && any([](const Record& scope, const Measures& measures) {
        return measures.unknown_nesting == 0 && !Amounts::Of(scope).TimeText().empty();
      })) {
    Add({"self", 2}, ShowSelfTime);
  }
  // Of sampled scopes, only those in older files have durations.
  if (any([](const Record&, const Measures& measures) { return !measures.values.empty(); })) {
    if (kind == Kind::kValue) AddOfValues({"min", 5}, &Distribution::min);
    AddOfValues(column("mean", 3), &Distribution::mean);
    AddOfValues(column("p50", 7), percentile(50));
    AddOfValues(column("p99", 6), percentile(99));
    AddOfValues(column("max", 4), &Distribution::max);
  } else if (any([](const Record&, const Measures& measures) { return measures.estimate_ns; })) {
    Add(column("mean", 3), ShowEstimatedMean);
  }
  if (any([](const Record&, const Measures& measures) { return measures.open; })) AddOpenCalls();
}

void Columns::FillRow(const Subject& subject, Row& row) const {
  for (std::size_t i = 0; i < fills_.size(); ++i) {
    if (fills_[i]) fills_[i](subject, row.cells[i]);
  }
  row.record = subject.record;
  row.series = subject.series;
}

std::string TitleOf(Kind kind, Figure figure) {
  if (!model::IsScope(kind)) return std::string(FigureName(figure));
  return figure == Figure::kCount ? "calls" : "total";
}

std::vector<std::string_view> NameTitles(Splits splits, std::string_view last) {
  std::vector<std::string_view> titles;
  for (const Split split : splits.List()) titles.push_back(SplitName(split));
  titles.push_back(last);
  return titles;
}

}  // namespace perftrack::present
