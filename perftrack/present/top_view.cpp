#include <fmt/format.h>

#include <algorithm>
#include <perftrack/tools/top.hpp>
#include <tuple>
#include <utility>

#include "perftrack/model/totals.hpp"
#include "perftrack/report/provenance.hpp"
#include "perftrack/text/escape.hpp"
#include "perftrack/text/units.hpp"
#include "perftrack/text/width.hpp"

namespace perftrack {
namespace {

constexpr char kEscape = '\x1b';
constexpr std::string_view kOrderKeys = "crtn";
constexpr std::string_view kOrderNames[] = {"count", "rate", "time", "name"};
constexpr std::size_t kWidestCategory = 24;

template <class Item>
auto Name(const Item& item) {
  return std::tie(item.category, item.kind, item.key);
}

template <class Row>
std::string Label(const Row& row) {
  const std::string category = text::Escape(row.category);
  return row.kind == Kind::kEvent ? category : fmt::format("{} ({})", category, KindName(row.kind));
}

template <class Row>
std::string TimeOf(const Row& row) {
  std::string open = row.open ? "open " : "";
  if (row.seconds == 0) return open;
  return open + (row.kind == Kind::kTimer ? "" : "~") + text::Duration(row.seconds * 1e9);
}

// Marks a cut with '>'.
std::string Fit(const std::string& line, std::size_t columns) {
  if (text::DisplayWidth(line) <= columns) return line;
  if (columns < 3) return std::string().append(columns, '>');
  return std::string(text::FitWidth(line, columns - 1)) + '>';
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
  model::Totals sum;
  const Record* old = before_.begin();
  for (const Record& record : now_) {
    if (!filter_.Keeps(record)) continue;
    while (old != before_.end() && Name(*old) < Name(record)) ++old;
    const std::uint64_t had = old != before_.end() && Name(*old) == Name(record) ? old->count : 0;
    // A count falls when a process resets or its file is removed.
    const auto growth = static_cast<double>(record.count - std::min(had, record.count));
    const Row& row =
        keys_.emplace_back(Row{record.category, record.key, record.kind, record.count,
                               elapsed_ > 0 ? growth / elapsed_ : 0, record.Seconds(),
                               record.measures && record.measures->open != 0, record.lower_bound});
    if (totals_.empty() || totals_.back().category != row.category ||
        totals_.back().kind != row.kind) {
      totals_.push_back({row.category, "", row.kind, 0, 0, 0, false});
      sum = {};
    }
    sum.Add(record);
    totals_.back().count = sum.saturated_count();
    totals_.back().open |= row.open;
    totals_.back().rate += row.rate;
    totals_.back().seconds = sum.nanoseconds() / 1e9;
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

void TopView::AddTable(std::vector<Row> rows, std::size_t room, bool with_keys,
                       std::vector<std::string>& lines) const {
  const auto shown = rows.begin() + static_cast<std::ptrdiff_t>(std::min(room, rows.size()));
  std::partial_sort(rows.begin(), shown, rows.end(), [this](const Row& a, const Row& b) {
    if (order_ == 'r' && a.rate != b.rate) return a.rate > b.rate;
    if (order_ == 't' && a.seconds != b.seconds) return a.seconds > b.seconds;
    if (order_ != 'n' && a.count != b.count) return a.count > b.count;
    return Name(a) < Name(b);
  });
  const std::size_t left_out = rows.end() - shown;
  rows.erase(shown, rows.end());

  std::size_t digits = 12;
  std::size_t time_width = 8;
  std::size_t label_width = std::string_view("category").size();
  for (const Row& row : rows) {
    digits = std::max(digits, fmt::format_int(row.count).size());
    time_width = std::max(time_width, TimeOf(row).size());
    label_width = std::clamp(text::DisplayWidth(Label(row)), label_width, kWidestCategory);
  }
  const auto add = [&](const auto& count, std::string_view rate, std::string_view time,
                       const std::string& label, std::string_view key) {
    std::string names = with_keys ? Fit(label, label_width) : label;
    if (with_keys) names.append(label_width + 2 - text::DisplayWidth(names), ' ').append(key);
    lines.push_back(
        fmt::format("{:>{}}  {:>8}  {:>{}}  {}", count, digits, rate, time, time_width, names));
  };
  lines.emplace_back();
  add("count", "per sec", "time", "category", "key");
  for (const Row& row : rows) {
    add(fmt::format("{}{}", row.lower_bound ? ">=" : "", row.count),
        elapsed_ > 0 ? text::Quantity(row.rate) : "", TimeOf(row), Label(row),
        text::Escape(row.key));
  }
  if (left_out != 0) lines.push_back(fmt::format("{:>{}}  and {} more", "", digits, left_out));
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
    if (rows >= 14) AddTable(totals_, rows / 4, false, lines);
    const std::size_t room = rows - std::min(rows, lines.size() + 3);
    AddTable(keys_, keys_.size() <= room || room <= 1 ? room : room - 1, true, lines);
  }
  lines.resize(rows);
  lines.back() = Footer();
  for (std::string& line : lines) line = Fit(line, columns);
  return lines;
}

}  // namespace perftrack
