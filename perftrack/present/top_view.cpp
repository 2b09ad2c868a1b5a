#include <fmt/format.h>

#include <algorithm>
#include <perftrack/tools/top.hpp>
#include <sstream>
#include <tuple>
#include <utility>

#include "perftrack/present/columns.hpp"
#include "perftrack/present/terminal_table.hpp"
#include "perftrack/present/wording.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/report/provenance.hpp"
#include "perftrack/text/escape.hpp"
#include "perftrack/text/width.hpp"

namespace perftrack {
namespace {

using present::Amounts;

constexpr char kEscape = '\x1b';
constexpr std::string_view kOrderKeys = "crtn";
constexpr std::string_view kOrderNames[] = {"count", "rate", "time", "name"};
constexpr std::size_t kWidestCategory = 24;

auto Name(const Record& record) { return std::tie(record.category, record.kind, record.key); }

// Marks a cut with '>'.
std::string Fit(const std::string& line, std::size_t columns) {
  if (text::DisplayWidth(line) <= columns) return line;
  if (columns < 3) return std::string().append(columns, '>');
  return std::string(text::FitWidth(line, columns - 1)) + '>';
}

std::string Label(const Record& record) {
  std::string category = Fit(std::string(record.category), kWidestCategory);
  if (record.kind == Kind::kEvent) return category;
  return fmt::format("{} ({})", category, KindName(record.kind));
}

// The length of what an arrow or function key sends, if `keys` starts with that; else 0.
std::size_t SequenceLength(std::string_view keys) {
  if (!keys.starts_with("\x1b[") && !keys.starts_with("\x1bO")) return 0;
  std::size_t last = 2;
  while (last < keys.size() && keys[last] < '@') ++last;
  return std::min(last + 1, keys.size());
}

}  // namespace

TopView::TopView(std::string title) : title_(std::move(title)) {}

void TopView::Update(const Snapshot& snapshot, std::chrono::duration<double> elapsed) {
  before_ = std::exchange(now_, snapshot.SumModules());
  elapsed_ = std::exchange(updated_, true) ? elapsed.count() : 0;
  problem_.clear();
  SelectRows();
}

void TopView::ShowProblem(std::string message) { problem_ = std::move(message); }

void TopView::SelectRows() {
  keys_.clear();
  totals_.clear();
  matches_ = filter_.Apply(now_);
  const auto row_of = [](std::span<const Record> records, Amounts::Keys keys, double rate) {
    const Amounts amounts = Amounts::Of(records, keys);
    return Row{records, amounts.totals.saturated_count(), rate, amounts[Figure::kTime]};
  };
  const Record* old = before_.begin();
  for (const query::Section& section : query::Sections(matches_)) {
    double total_rate = 0;
    for (const Record& record : section.records) {
      while (old != before_.end() && Name(*old) < Name(record)) ++old;
      const std::uint64_t had = old != before_.end() && Name(*old) == Name(record) ? old->count : 0;
      // A count falls when a process resets or its file is removed.
      const auto growth = static_cast<double>(record.count - std::min(had, record.count));
      keys_.push_back(row_of({&record, 1}, Amounts::kOneKey, elapsed_ > 0 ? growth / elapsed_ : 0));
      total_rate += keys_.back().rate;
    }
    totals_.push_back(row_of(section.records, Amounts::kSeveralKeys, total_rate));
  }
}

bool TopView::Press(std::string_view keys) {
  while (!keys.empty()) {
    const std::size_t ignored = SequenceLength(keys);
    const char key = keys.front();
    keys.remove_prefix(std::max<std::size_t>(ignored, 1));
    if (ignored != 0) continue;
    bad_pattern_.clear();
    if (editing_) {
      Edit(key);
    } else if (key == 'q') {
      return false;
    } else if (key == '/') {
      editing_ = true;
      typed_.clear();
    } else if (kOrderKeys.find(key) != std::string_view::npos) {
      order_ = key;
    }
  }
  return true;
}

void TopView::Edit(char key) {
  if (key == kEscape) {
    editing_ = false;
  } else if (key == '\x7f' || key == '\b') {
    // A whole UTF-8 character.
    while (typed_.size() > 1 && (typed_.back() & 0xc0) == 0x80) typed_.pop_back();
    if (!typed_.empty()) typed_.pop_back();
  } else if (key != '\n' && key != '\r') {
    typed_ += key;
  } else {
    try {
      filter_ = Filter({}, typed_);
      pattern_ = typed_;
      editing_ = false;
      SelectRows();
    } catch (const Error& error) {
      bad_pattern_ = error.what();
    }
  }
}

void TopView::AddTable(std::vector<Row> rows, std::size_t room, bool with_keys, std::size_t width,
                       std::vector<std::string>& lines) const {
  const auto shown = rows.begin() + static_cast<std::ptrdiff_t>(std::min(room, rows.size()));
  std::partial_sort(rows.begin(), shown, rows.end(), [this](const Row& a, const Row& b) {
    if (order_ == 'r' && a.rate != b.rate) return a.rate > b.rate;
    if (order_ == 't' && a.time != b.time) return a.time > b.time;
    if (order_ != 'n' && a.count != b.count) return a.count > b.count;
    return Name(a.records.front()) < Name(b.records.front());
  });
  const std::size_t left_out = rows.end() - shown;
  rows.erase(shown, rows.end());

  const Amounts::Keys keys = with_keys ? Amounts::kOneKey : Amounts::kSeveralKeys;
  present::Columns columns;
  columns.AddAmount({.title = "count", .least_width = 12}, Figure::kCount);
  columns.Add({.title = "per sec", .dispensable = order_ == 'r' ? 0 : 1, .least_width = 8});
  columns.AddAmount({.title = "time", .dispensable = order_ == 't' ? 0 : 2, .least_width = 8},
                    Figure::kTime);
  columns.AddOpenCalls();
  present::Table table{.columns = columns.list(), .name_titles = {"category"}, .rows = rows.size()};
  if (with_keys) table.name_titles.emplace_back("key");
  std::string label;
  table.fill = [&](std::size_t i, present::Row& row) {
    columns.FillRow({Amounts::Of(rows[i].records, keys)}, row);
    row.cells[1].Set(elapsed_ > 0 ? present::RatioText(rows[i].rate) : "");
    label = Label(rows[i].records.front());
    row.names.front() = label;
    if (with_keys) row.names.back() = rows[i].records.front().key;
  };

  std::stringstream text;
  text::Output out(text);
  present::WriteRows(table, {.width = width, .wraps = false}, out);
  out.Finish();
  lines.emplace_back();
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  if (left_out != 0) lines.push_back(fmt::format("{:12}  and {} more", "", left_out));
}

std::string TopView::Footer() const {
  if (!bad_pattern_.empty()) return bad_pattern_;
  if (editing_)
    return fmt::format("filter (Enter applies, Esc cancels): {}_", text::Escape(typed_));
  return "q quit   / filter   sort by: c count  r rate  t time  n name";
}

std::vector<std::string> TopView::Render(std::size_t columns, std::size_t rows) const {
  if (rows == 0) return {};
  std::vector<std::string> lines{
      fmt::format("{} {}{}, by {}, in {}", keys_.size(), keys_.size() == 1 ? "key" : "keys",
                  pattern_.empty() ? "" : fmt::format(" matching /{}/", text::Escape(pattern_)),
                  kOrderNames[kOrderKeys.find(order_)], text::Escape(title_))};
  if (!problem_.empty()) lines.push_back(problem_);
  for (const std::string& notice : now_.Notices()) lines.push_back(text::Escape(notice));
  if (const std::string cost = report::TimerCostLine(now_); !cost.empty()) lines.push_back(cost);

  if (keys_.empty()) {
    lines.emplace_back(now_.empty() ? "Waiting for records." : "No key matches the filter.");
  } else {
    // Each table takes a blank line, its titles, and a line for what is left out.
    if (rows >= 14) AddTable(totals_, rows / 4, false, columns, lines);
    const std::size_t room = rows - std::min(rows, lines.size() + 3);
    AddTable(keys_, keys_.size() <= room || room <= 1 ? room : room - 1, true, columns, lines);
  }
  lines.resize(rows);
  lines.back() = Footer();
  for (std::string& line : lines) line = Fit(line, columns);
  return lines;
}

}  // namespace perftrack
