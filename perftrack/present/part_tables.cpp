// The tables that compare the parts of a key: its processes or threads, and its intervals.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "perftrack/present/report_tables.hpp"
#include "perftrack/present/wording.hpp"

namespace perftrack::present {
namespace {

std::span<const Record> RecordsOfKey(std::span<const Record> section, const Record& key) {
  const auto [first, end] =
      std::equal_range(section.begin(), section.end(), key,
                       [](const Record& a, const Record& b) { return a.key < b.key; });
  return {first, end};
}

// Sets the min, mean and max of one key, and returns the record that has the max. It is null if
// that is the 0 of a worker which lacks the key.
const Record* FillSpread(std::span<const Record> records, std::size_t workers, Figure figure,
                         Row& row) {
  const auto amount = [figure](const Record& record) {
    return FigureOf(record, figure).value_or(0);
  };
  const auto [least, most] =
      std::minmax_element(records.begin(), records.end(),
                          [&](const Record& a, const Record& b) { return amount(a) < amount(b); });
  const bool some_lack_it = records.size() < workers;
  const Kind kind = records.front().kind;
  const auto show = [&](const Record& record, bool is_zero, Cell& cell) {
    const auto time = static_cast<double>(is_zero ? 0 : amount(record));
    if (figure == Figure::kTime) return cell.Set(PlainTime(kind, time), time);
    is_zero ? cell.SetCount(0) : Amounts::Of(record).Show(figure, cell);
  };
  const bool max_is_zero = some_lack_it && amount(*most) < 0;
  show(*least, some_lack_it && amount(*least) > 0, row.cells[0]);
  show(*most, max_is_zero, row.cells[2]);
  const double mean = Amounts::Of(records)[figure] / static_cast<double>(workers);
  row.cells[1].Set(figure == Figure::kTime ? PlainTime(kind, mean) : fmt::format("{:.1f}", mean),
                   mean);
  if (max_is_zero) return nullptr;
  return &*std::find_if(records.begin(), records.end(),
                        [&, top = amount(*most)](const Record& r) { return amount(r) == top; });
}

}  // namespace

Table ReportTables::Spread(const query::Summary& summary) const {
  const std::span<const Record> records = by_worker_.records(summary.category, summary.kind);
  std::set<std::pair<std::string_view, std::string_view>> workers;
  for (const Record& record : records) {
    workers.emplace(PartOf(record, Split::kProcess), PartOf(record, Split::kThread));
  }
  if (workers.size() < 2) return {};

  const Snapshot parts(records);
  const Snapshot sums = parts.By({});
  const Figure figure = summary.kind == Kind::kEvent ? Figure::kCount : FiguresOf(summary).back();
  const Order order = order_.value_or(figure == Figure::kCount ? Order::kCount : Order::kSum);
  std::vector<std::span<const Record>> keys;
  for (const Record* key : Sort(sums.records(), order, top_)) {
    keys.push_back(RecordsOfKey(records, *key));
  }
  const std::string_view noun = by_.Has(Split::kThread) ? "thread" : "process";
  Table table{
      .category = summary.category,
      .title = fmt::format("{} across {}", FigureName(figure), Counted(workers.size(), noun)),
      .columns = {{"min"}, {"mean"}, {"max"}},
      .name_titles = {"max in", "key"},
      .rows = keys.size()};
  if (keys.size() < sums.size()) {
    table.notes = {Counted(sums.size() - keys.size(), "key") + " left out."};
  }
  table.fill = [keys, figure, count = workers.size(), name = std::string()](std::size_t i,
                                                                            Row& row) mutable {
    const Record* most = FillSpread(keys[i], count, figure, row);
    row.names = {std::nullopt, keys[i].front().key};
    if (most == nullptr) return;
    const std::string_view process = PartOf(*most, Split::kProcess);
    const std::string_view thread = PartOf(*most, Split::kThread);
    name = fmt::format("{}{}{}", process, process.empty() || thread.empty() ? "" : ", ", thread);
    row.names[0] = name;
  };
  return table;
}

Table ReportTables::Intervals(const query::Summary& summary) const {
  if (!by_.Has(Split::kInterval) || timeline_.empty()) return {};
  const auto rate_of = [this](const Record& record) -> std::optional<double> {
    const std::optional<std::size_t> index = timeline_.IndexOf(record);
    if (!index) return std::nullopt;
    return timeline_.intervals()[*index].PerSecond(record.count);
  };
  std::vector<const Record*> rows;
  std::vector<double> peaks;  // For each row, the highest rate of its key.
  for (const Record* key : TopRows(summary, order_)) {
    double peak = 0;
    for (const Record& record : PartsOfRow(rows_by_interval_, *key)) {
      rows.push_back(&record);
      peak = std::max(peak, rate_of(record).value_or(0));
    }
    std::sort(rows.begin() + static_cast<std::ptrdiff_t>(peaks.size()), rows.end(),
              [&](const Record* a, const Record* b) {
                return timeline_.IndexOf(*a) < timeline_.IndexOf(*b);
              });
    peaks.resize(rows.size(), peak);
  }

  Columns columns(divisors_.name());
  columns.AddAmount({TitleOf(summary.kind, Figure::kCount)}, Figure::kCount);
  columns.Add({"per sec"});
  columns.Add({"", 9, Column::kBar});
  for (const Figure figure : FiguresOf(summary)) {
    if (figure != Figure::kCount) columns.AddAmount({TitleOf(summary.kind, figure), 1}, figure);
    columns.AddRatio(figure, 1);
  }
  columns.AddMeasures(rows, order_);
  const Splits splits = row_splits_.With({Split::kInterval});
  return {.category = summary.category,
          .title = "each interval, in seconds from the start",
          .columns = columns.list(),
          .name_titles = NameTitles(splits, "key"),
          .rows = rows.size(),
          .fill = [=, this](std::size_t i, Row& row) {
            const Record& record = *rows[i];
            columns.FillRow({Amounts::Of(record), &record, divisors_by_interval_.For(record)}, row);
            const std::optional<double> rate = rate_of(record);
            row.cells[1].Set(rate ? RatioText(*rate) : "", rate.value_or(0));
            row.cells[2].SetBar(rate.value_or(0), peaks[i]);
            SetParts(record, splits, row);
            row.names.back() = record.key;
          }};
}

}  // namespace perftrack::present
