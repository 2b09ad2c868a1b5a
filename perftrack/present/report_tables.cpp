// The tables of categories and of keys, and what the other tables share with them.
#include "perftrack/present/report_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "perftrack/model/parts.hpp"
#include "perftrack/present/wording.hpp"
#include "perftrack/text/name.hpp"

namespace perftrack::present {
namespace {

constexpr Splits kWorkerSplits{Split::kProcess, Split::kThread};

Amounts AmountsOf(const query::Summary& summary) {
  return {.kind = summary.kind, .keys = Amounts::kSeveralKeys, .totals = summary.totals};
}

// Brings the rows of each key together, with the heaviest key first.
void GroupByKey(std::span<const Record> all, Figure figure, std::vector<const Record*>& rows) {
  std::vector<std::pair<double, std::size_t>> ranks;  // Of the key of each record of `all`.
  for (auto first = all.begin(); first != all.end();) {
    const auto end = std::find_if(first, all.end(),
                                  [&](const Record& record) { return record.key != first->key; });
    ranks.resize(end - all.begin(), {-Amounts::Of({first, end})[figure], ranks.size()});
    first = end;
  }
  std::stable_sort(rows.begin(), rows.end(), [&](const Record* a, const Record* b) {
    return ranks[a - all.data()] < ranks[b - all.data()];
  });
}

std::optional<std::string> RecursionNote(std::span<const Record* const> timers) {
  Int128 calls = 0;
  Int128 timed = 0;
  for (const Record* timer : timers) {
    if (timer->measures->recursive == 0) continue;
    calls += timer->count;
    timed += timer->measures->values.count();
  }
  if (calls == 0) return std::nullopt;
  return fmt::format(
      "Only the outermost calls of a recursive timer are timed: {} of {}. Its mean, percentiles "
      "and max are of those.",
      timed, calls);
}

// Rows are read in an order of their own, so without this each waits twice for memory. It must be
// inlined, because g++ drops the call of a function that only prefetches.
[[gnu::always_inline]] inline void Prefetch(std::span<const Record* const> rows, std::size_t at) {
  constexpr std::size_t kAhead = 12;
  if (at + 2 * kAhead >= rows.size()) return;
  const Record& later = *rows[at + 2 * kAhead];
  __builtin_prefetch(&later.key);
  __builtin_prefetch(&later.module);
  __builtin_prefetch(&later.context);
  const std::string_view key = rows[at + kAhead]->key;
  __builtin_prefetch(key.data());
  __builtin_prefetch(key.data() + key.size());
}

}  // namespace

ReportTables::ReportTables(const Snapshot& snapshot, const ReportOptions& options)
    : snapshot_(snapshot),
      by_(options.by),
      top_(options.top.value_or(0)),
      order_(options.sort),
      timeline_(snapshot_),
      row_splits_(by_.Without({Split::kStack, Split::kInterval})),
      rows_(SumTo(row_splits_)),
      rows_by_interval_(timeline_.empty() ? Snapshot()
                                          : SumTo(row_splits_.With({Split::kInterval}))),
      rows_by_stack_(by_.Has(Split::kStack) ? SumTo(row_splits_.With({Split::kStack}))
                                            : Snapshot()),
      by_worker_(by_.Without(kWorkerSplits) != by_ ? SumTo(by_.Without(by_.Without(kWorkerSplits)))
                                                   : Snapshot()),
      for_trees_(by_.Without(model::kCallerSplits) == row_splits_
                     ? rows_
                     : SumTo(by_.Without(model::kCallerSplits))),
      divisors_(rows_),
      divisors_by_interval_(rows_by_interval_),
      divisors_by_stack_(rows_by_stack_),
      summaries_(query::SummariesByTime(rows_)),
      trees_{query::ScopeTree(for_trees_, Kind::kTimer),
             query::ScopeTree(for_trees_, Kind::kSampled)} {}

Snapshot ReportTables::SumTo(Splits splits) const {
  const Splits present = timeline_.empty() ? by_ : by_.With({Split::kInterval});
  return splits == present ? snapshot_ : snapshot_.By(splits);
}

const query::ScopeTree& ReportTables::TreeOf(Kind kind) const {
  return trees_[kind == Kind::kTimer ? 0 : 1];
}

Remarks ReportTables::remarks() const {
  Remarks remarks = RemarksOn(rows_);
  if (divisors_) {
    remarks.footnotes.push_back(fmt::format(
        "Ratios are per {}, which has a count of {}{}.", text::ShowName(divisors_.name()),
        divisors_.total(), by_.empty() ? "" : " in all. A row is divided by its own part of that"));
  }
  if (!timeline_.empty()) {
    remarks.footnotes.push_back(
        fmt::format("A rate is the count per second over {} s, scaled to the peak of its own row.",
                    timeline_.whole().Text()));
  }
  return remarks;
}

std::vector<Figure> ReportTables::FiguresOf(const query::Summary& summary) {
  if (summary.kind == Kind::kValue) return {Figure::kCount, Figure::kSum};
  const bool has_time = summary.kind == Kind::kEvent
                            ? summary.totals.cost_fs != 0
                            : !Amounts::Of(summary.records).TimeText().empty();
  if (!has_time) return {Figure::kCount};
  return {Figure::kCount, Figure::kTime};
}

ReportTables::Lead ReportTables::LeadOf(const query::Summary& summary,
                                        std::optional<Order> order) const {
  const bool by_amount = order == Order::kTime || order == Order::kSum ||
                         (model::IsScope(summary.kind) && order != Order::kCount);
  const bool lacks_it = order == Order::kTime && summary.kind == Kind::kValue;
  const Figure figure = by_amount && !lacks_it ? FiguresOf(summary).back() : Figure::kCount;
  if (figure == Figure::kTime && model::IsScope(summary.kind)) {
    // A total includes the scopes of other categories inside it, as it does in the call tree.
    const auto whole = static_cast<double>(TreeOf(summary.kind).total_ns());
    return {figure, summary.totals.nesting_known ? whole : 0};
  }
  const auto is_negative = [](const Record& record) { return record.measures->values.sum() < 0; };
  if (figure == Figure::kSum &&
      std::any_of(summary.records.begin(), summary.records.end(), is_negative)) {
    return {figure, 0};
  }
  return {figure, AmountsOf(summary)[figure]};
}

std::vector<const Record*> ReportTables::TopRows(const query::Summary& summary,
                                                 std::optional<Order> order) const {
  if (!order && model::IsScope(summary.kind)) order = Order::kTime;
  std::vector<const Record*> rows = query::TopRecords(summary, top_, order);
  if (!order_ && !row_splits_.empty()) {
    GroupByKey(summary.records, LeadOf(summary, order).figure, rows);
  }
  return rows;
}

std::string ReportTables::Heading(const query::Summary& summary, Lead lead) const {
  constexpr std::array kNouns{"event", "value", "call", "sampled call"};
  const Amounts amounts = AmountsOf(summary);
  std::string heading =
      Counted(summary.totals.count, kNouns.at(static_cast<std::size_t>(summary.kind)));
  if (const std::string time = amounts.TimeText(); !time.empty()) heading += ", " + time;
  if (!model::IsScope(summary.kind)) return heading;
  const std::string whole = PlainTime(summary.kind, lead.whole);
  if (lead.figure == Figure::kTime && lead.whole > 0 &&
      whole != PlainTime(summary.kind, amounts[Figure::kTime])) {
    heading += fmt::format(" of {} in the call tree", whole);
  }
  const std::string wall_time = WallTimeText(rows_.origin());
  return wall_time.empty() ? heading : heading + "; " + wall_time;
}

std::vector<std::string> ReportTables::LeftOut(const query::Summary& summary, Lead lead,
                                               std::span<const Record* const> shown) {
  if (shown.size() == summary.records.size()) return {};
  Int128 rest = summary.totals.count;
  for (const Record* record : shown) rest -= record->count;
  const std::string share = PercentText(static_cast<double>(rest), lead.whole);
  return {fmt::format("{} left out, with a count of {}{}.",
                      Counted(summary.records.size() - shown.size(), "row"), rest,
                      lead.figure == Figure::kCount ? " (" + share + ")" : "")};
}

void ReportTables::AddAmounts(const query::Summary& summary, Lead lead, double longest,
                              bool with_running_share, Columns& columns) {
  columns.AddAmount({TitleOf(summary.kind, lead.figure)}, lead.figure);
  if (lead.whole > 0) {
    columns.AddShare(lead.figure, lead.whole, lead.figure == Figure::kTime ? 1 : 2);
    if (with_running_share) columns.Add({"cum.", 8, Column::kRunningShare});
  }
  columns.AddBar(lead.figure, longest);
  columns.AddRatio(lead.figure);
  for (const Figure figure : FiguresOf(summary)) {
    if (figure == lead.figure) continue;
    columns.AddAmount({TitleOf(summary.kind, figure), 1}, figure);
    columns.AddRatio(figure, figure == Figure::kSum ? 0 : 2);
  }
}

std::span<const Record> ReportTables::PartsOfRow(const Snapshot& split_further, const Record& row) {
  // Stacks and intervals come last in the order of a snapshot, so these records are neighbours.
  const auto name = [](const Record& record) {
    return std::tuple(record.category, record.kind, record.key, record.module,
                      PartOf(record, Split::kProcess), PartOf(record, Split::kThread),
                      PartOf(record, Split::kScope));
  };
  const auto [first, end] =
      std::equal_range(split_further.begin(), split_further.end(), row,
                       [&](const Record& a, const Record& b) { return name(a) < name(b); });
  return {first, end};
}

Subject ReportTables::SubjectOf(const Record& row) const {
  return {Amounts::Of(row), &row, divisors_.For(row), PartsOfRow(rows_by_interval_, row)};
}

Table ReportTables::Overview() const {
  if (summaries_.empty()) return {};
  const double longest = summaries_.front().totals.nanoseconds();
  const auto any = [&](auto holds) {
    return std::any_of(summaries_.begin(), summaries_.end(), holds);
  };
  Columns columns(divisors_.name());
  if (any([](const query::Summary& summary) { return !AmountsOf(summary).TimeText().empty(); })) {
    columns.AddAmount({"time"}, Figure::kTime);
    columns.AddBar(Figure::kTime, longest);
    columns.AddRatio(Figure::kTime, 2);
  }
  columns.AddAmount({"count"}, Figure::kCount);
  columns.AddRatio(Figure::kCount, 1);
  columns.AddSparkline(timeline_);
  columns.Add({"kind", 1, Column::kWord},
              [](const Subject& subject, Cell& cell) { cell.Set(KindName(subject.amounts.kind)); });
  if (any([](const query::Summary& summary) { return summary.totals.open != 0; })) {
    columns.AddOpenCalls();
  }
  return {.title = "Categories",
          .columns = columns.list(),
          .name_titles = {"category"},
          .rows = summaries_.size(),
          .fill = [this, columns](std::size_t i, Row& row) {
            const query::Summary& summary = summaries_[i];
            columns.FillRow({AmountsOf(summary), nullptr, divisors_.total(),
                             rows_by_interval_.records(summary.category, summary.kind)},
                            row);
            row.names[0] = summary.category;
          }};
}

Table ReportTables::Keys(const query::Summary& summary) const {
  std::vector<const Record*> rows = TopRows(summary, order_);
  const Lead lead = LeadOf(summary, order_);
  const bool falls_by_count = lead.figure == Figure::kCount && !order_ && row_splits_.empty();
  double longest = 0;
  for (const Record* record : std::span(rows).first(falls_by_count ? 1 : rows.size())) {
    longest = std::max(longest, Amounts::Of(*record)[lead.figure]);
  }
  // The totals of nested scopes overlap, so they have no running sum.
  const bool with_running_share =
      lead.whole > 0 && !(model::IsScope(summary.kind) && lead.figure == Figure::kTime);
  Columns columns(divisors_.name());
  AddAmounts(summary, lead, longest, with_running_share, columns);
  columns.AddMeasures(rows, order_);
  columns.AddSparkline(timeline_);

  Table table{.category = summary.category,
              .title = Heading(summary, lead),
              .columns = columns.list(),
              .name_titles = NameTitles(row_splits_, "key"),
              .rows = rows.size(),
              .notes = LeftOut(summary, lead, rows)};
  if (const auto note = summary.kind == Kind::kTimer ? RecursionNote(rows) : std::nullopt) {
    table.notes.push_back(*note);
  }
  const bool may_repeat = summary.kind == Kind::kEvent && !divisors_ && timeline_.empty();
  table.fill = [=, this, rows = std::move(rows), so_far = 0.0](std::size_t i, Row& row) mutable {
    Prefetch(rows, i);
    const Record& record = *rows[i];
    SetParts(record, row_splits_, row);
    row.names.back() = record.key;
    row.record = &record;
    // In the long tail, most events have the figures of the row above.
    if (!may_repeat || i == 0 || record.count != rows[i - 1]->count ||
        record.cost_fs != rows[i - 1]->cost_fs || record.lower_bound != rows[i - 1]->lower_bound) {
      columns.FillRow(SubjectOf(record), row);
    }
    if (!with_running_share) return;
    // AddAmounts puts the lead first, and the running share third.
    so_far = (i == 0 ? 0 : so_far) + row.cells[0].value();
    row.cells[2].SetPercent(so_far, lead.whole);
  };
  return table;
}

Table ReportTables::Values(const query::Summary& summary) const {
  if (summary.kind != Kind::kValue) return {};
  std::vector<std::pair<const Record*, Tally>> rows;
  std::size_t left_out = 0;
  for (const Record* record : TopRows(summary, order_)) {
    const std::vector<Tally> tallies = FewValues(*record);
    if (tallies.size() < 2 ||
        !std::all_of(tallies.begin(), tallies.end(), [](const Tally& t) { return t.exact; })) {
      continue;
    }
    if (top_ != 0 && rows.size() + tallies.size() > top_) {
      ++left_out;
      continue;
    }
    for (const Tally& tally : tallies) rows.emplace_back(record, tally);
  }
  Table table{.category = summary.category,
              .title = "how often each value came",
              .columns = {{"value"}, {"count"}, {"share", 1}, {"", 2, Column::kBar}},
              .name_titles = NameTitles(row_splits_, "key"),
              .rows = rows.size(),
              .fill = [this, rows](std::size_t i, Row& row) {
                const auto& [record, tally] = rows[i];
                const auto whole = static_cast<double>(record->measures->values.count());
                row.cells[0].Set(tally.value);
                row.cells[1].SetCount(tally.count);
                row.cells[2].SetPercent(row.cells[1].value(), whole);
                row.cells[3].SetBar(row.cells[1].value(), whole);
                SetParts(*record, row_splits_, row);
                row.names.back() = record->key;
              }};
  if (left_out != 0) table.notes = {Counted(left_out, "key") + " left out."};
  return table;
}

}  // namespace perftrack::present
