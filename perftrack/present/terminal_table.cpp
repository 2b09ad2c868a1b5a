#include "perftrack/present/terminal_table.hpp"

#include <algorithm>
#include <numeric>

#include "perftrack/text/name.hpp"
#include "perftrack/text/width.hpp"

namespace perftrack::present {
namespace {

using text::DisplayWidth;

constexpr std::size_t kGap = 2;
constexpr std::size_t kRowsMeasured = 4096;  // A wider cell further down moves only its own row.
constexpr std::size_t kWidestPadding = 32;   // For names before the last.
constexpr std::size_t kRoomForNames = 28;    // Columns are dropped to leave this much.
constexpr std::size_t kLeastRoom = 8;        // With less, names go under the figures.

struct Layout {
  std::vector<std::size_t> columns;  // Widths; 0 for one that is left out.
  std::vector<std::size_t> names;
};

std::size_t WithGaps(const std::vector<std::size_t>& widths) {
  return std::accumulate(
      widths.begin(), widths.end(), std::size_t{0},
      [](std::size_t sum, std::size_t width) { return sum + width + (width == 0 ? 0 : kGap); });
}

std::string NameText(Name name, std::string_view reserved = {}) {
  return name ? text::ShowName(*name, reserved) : "";
}

Row TitleRow(const Table& table) {
  Row row = table.EmptyRow();
  for (std::size_t i = 0; i < row.cells.size(); ++i) row.cells[i].Set(table.columns[i].title);
  row.names.assign(table.name_titles.begin(), table.name_titles.end());
  return row;
}

Layout Measure(const Table& table) {
  Layout layout{std::vector<std::size_t>(table.columns.size()),
                std::vector<std::size_t>(table.name_titles.size())};
  const auto widen = [&](const Row& row) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      layout.columns[i] = std::max(layout.columns[i], row.cells[i].width());
    }
    for (std::size_t i = 0; i < row.names.size(); ++i) {
      const std::size_t width =
          DisplayWidth(NameText(row.names[i])) +
          (i + 1 == row.names.size() ? DisplayWidth(Indentation(row.depth)) : 0);
      layout.names[i] = std::max(layout.names[i], std::min(width, kWidestPadding));
    }
  };
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    layout.columns[i] = table.columns[i].least_width;
  }
  Row row = table.EmptyRow();
  for (std::size_t i = 0; i < std::min(table.rows, kRowsMeasured); ++i) {
    table.fill(i, row);
    widen(row);
  }
  // A column with nothing in it needs no title.
  Row titles = TitleRow(table);
  for (std::size_t i = 0; i < titles.cells.size(); ++i) {
    if (layout.columns[i] == 0 && table.rows <= kRowsMeasured) titles.cells[i].Set("");
  }
  widen(titles);
  // Cumulative shares end on 100.0%.
  if (table.rows > kRowsMeasured) {
    for (std::size_t& width : layout.columns) width = std::max<std::size_t>(width, 6);
  }
  return layout;
}

void DropColumnsToFit(const Table& table, std::size_t width, Layout& layout) {
  const std::size_t names = WithGaps(layout.names) - kGap;
  const std::size_t room = std::min(names, names - layout.names.back() + kRoomForNames);
  while (WithGaps(layout.columns) + room > width) {
    std::size_t* first_to_go = nullptr;
    int highest = 0;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      if (layout.columns[i] == 0 || table.columns[i].dispensable <= highest) continue;
      highest = table.columns[i].dispensable;
      first_to_go = &layout.columns[i];
    }
    if (first_to_go == nullptr) return;
    *first_to_go = 0;
  }
}

// Long names wrap, because cutting them could make two look the same.
class RowWriter {
 public:
  RowWriter(const Table& table, const Terminal& terminal, text::Output& out)
      : table_(table),
        out_(out),
        layout_(Measure(table)),
        width_(terminal.wraps ? terminal.width : SIZE_MAX),
        color_(terminal.color),
        figures_(table.columns.size() * 3 * Cell::kCapacity) {
    DropColumnsToFit(table, terminal.width, layout_);
  }

  void WriteRow(const Row& row, std::string_view style) {
    if (color_) out_.Write(style);
    const bool color_bar = color_ && style.empty();
    char* end = figures_.data();
    std::size_t used = 0;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (layout_.columns[i] == 0) continue;
      const Column& column = table_.columns[i];
      const Cell& cell = row.cells[i];
      const std::size_t padding = layout_.columns[i] - std::min(layout_.columns[i], cell.width());
      const bool colored =
          color_bar && (column.type == Column::kBar || column.type == Column::kSparkline);
      if (column.is_number()) end = Pad(end, padding);
      if (colored) end += ansi::kCyan.copy(end, ansi::kCyan.size());
      end = cell.CopyTo(end);
      if (colored) end += ansi::kReset.copy(end, ansi::kReset.size());
      end = Pad(end, kGap + (column.is_number() ? 0 : padding));
      used += padding + cell.width() + kGap;
    }
    const std::string_view figures(figures_.data(), end);

    static constexpr text::PlainNames kPlain;
    const std::string_view name = row.names.back().value_or("");
    if (row.names.size() == 1 && row.depth == 0 && used + name.size() <= width_ &&
        kPlain.Has(name)) {
      out_.Write(figures);
      out_.Write(name);
    } else {
      WriteWrapped(figures, used, Names(row));
    }
    if (color_ && !style.empty()) out_.Write(ansi::kReset);
    out_.Write('\n');
  }

 private:
  // Like Cell::CopyTo, it overwrites a fixed size.
  static char* Pad(char* to, std::size_t columns) {
    std::memset(to, ' ', Cell::kCapacity + kGap);
    return to + columns;
  }

  std::string Names(const Row& row) const {
    std::string names;
    for (std::size_t i = 0; i + 1 < row.names.size(); ++i) {
      // Two spaces in a row must mean the end of the name.
      const bool has_gap = row.names[i].value_or("").find("  ") != std::string_view::npos;
      const std::string name = NameText(row.names[i], has_gap ? " " : "");
      const std::size_t padding = layout_.names[i] - std::min(layout_.names[i], DisplayWidth(name));
      names.append(name).append(padding + kGap, ' ');
    }
    return names + Indentation(row.depth) + NameText(row.names.back());
  }

  void WriteWrapped(std::string_view figures, std::size_t used, std::string_view names) {
    if (used + std::min(kLeastRoom, DisplayWidth(names)) <= width_) {
      out_.Write(figures);
      return WriteIndented(names, used);
    }
    WriteIndented(figures.substr(0, figures.find_last_not_of(' ') + 1), 0);
    const std::size_t indent = width_ > kLeastRoom ? kGap : 0;
    NewLine(indent);
    WriteIndented(names, indent);
  }

  // The first line has its indentation already.
  void WriteIndented(std::string_view text, std::size_t indent) {
    while (true) {
      const std::string_view line = text::FitWidth(text, width_ - indent);
      out_.Write(line);
      text.remove_prefix(line.size());
      if (text.empty()) return;
      NewLine(indent);
    }
  }

  void NewLine(std::size_t indent) { out_.Print("\n{:{}}", "", indent); }

  const Table& table_;
  text::Output& out_;
  Layout layout_;
  std::size_t width_;
  bool color_;
  std::vector<char> figures_;
};

}  // namespace

void WriteRows(const Table& table, const Terminal& terminal, text::Output& out) {
  RowWriter writer(table, terminal, out);
  writer.WriteRow(TitleRow(table), ansi::kDim);
  Row row = table.EmptyRow();
  for (std::size_t i = 0; i < table.rows; ++i) {
    table.fill(i, row);
    writer.WriteRow(row, row.trend == Trend::kNone ? ""
                         : row.trend == Trend::kUp ? ansi::kRed
                                                   : ansi::kGreen);
  }
}

}  // namespace perftrack::present
