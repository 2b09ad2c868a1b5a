// Tables for a terminal. Long names wrap, because cutting them could make two look the same.
#include <algorithm>
#include <numeric>

#include "perftrack/export/document_format.hpp"
#include "perftrack/text/name.hpp"
#include "perftrack/text/width.hpp"

namespace perftrack::exporting {
namespace {

using present::Cell;
using present::Column;
using present::Row;
using present::Table;
using present::Trend;
using text::DisplayWidth;

constexpr std::string_view kBold = "\x1b[1m";
constexpr std::string_view kDim = "\x1b[2m";
constexpr std::string_view kRed = "\x1b[31m";
constexpr std::string_view kGreen = "\x1b[32m";
constexpr std::string_view kYellow = "\x1b[33m";
constexpr std::string_view kCyan = "\x1b[36m";
constexpr std::string_view kReset = "\x1b[0m";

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

Row TitleRow(const Table& table) {
  Row row = table.EmptyRow();
  for (std::size_t i = 0; i < row.cells.size(); ++i) row.cells[i].Set(table.columns[i].title);
  row.names = table.name_titles;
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
          DisplayWidth(text::ShowName(row.names[i])) +
          (i + 1 == row.names.size() ? DisplayWidth(present::Indentation(row.depth)) : 0);
      layout.names[i] = std::max(layout.names[i], std::min(width, kWidestPadding));
    }
  };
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

class TerminalDocument final : public present::Document {
 public:
  TerminalDocument(text::Output& out, const ReportOptions& options)
      : out_(out), width_(options.width == 0 ? SIZE_MAX : options.width), color_(options.color) {}

  void Heading(std::optional<std::string_view> name, std::string_view text) override {
    if (begun_) out_.Write('\n');
    WriteProse(kBold, (name ? text::ShowName(*name) + ": " : "").append(text));
  }

  void Note(std::string_view text) override { WriteProse(kDim, text); }

  void Footnote(std::string_view text) override {
    out_.Write('\n');
    Note(text);
  }

  void Warning(std::string_view text) override {
    WriteProse(kYellow, fmt::format("Note: {}", text));
  }

  void Add(const Table& table) override {
    Layout layout = Measure(table);
    DropColumnsToFit(table, width_, layout);
    figures_.resize(table.columns.size() * 3 * Cell::kCapacity);
    WriteRow(table, layout, TitleRow(table), kDim);
    Row row = table.EmptyRow();
    for (std::size_t i = 0; i < table.rows; ++i) {
      table.fill(i, row);
      WriteRow(table, layout, row,
               row.trend == Trend::kNone ? ""
               : row.trend == Trend::kUp ? kRed
                                         : kGreen);
    }
  }

 private:
  // Breaks lines between words where it can.
  void WriteProse(std::string_view style, std::string_view text) {
    begun_ = true;
    if (color_) out_.Write(style);
    for (std::string_view line; (line = text::FitWidth(text, width_)).size() < text.size();) {
      const std::size_t space = text.rfind(' ', line.size());
      const bool at_space = space != std::string_view::npos && space != 0;
      out_.Print("{}\n", at_space ? text.substr(0, space) : line);
      text.remove_prefix(at_space ? space + 1 : line.size());
    }
    out_.Write(text);
    EndLine(style);
  }

  void WriteRow(const Table& table, const Layout& layout, const Row& row, std::string_view style) {
    if (color_) out_.Write(style);
    const bool color_bar = color_ && style.empty();
    char* end = figures_.data();
    std::size_t used = 0;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (layout.columns[i] == 0) continue;
      const Column::Type type = table.columns[i].type;
      const Cell& cell = row.cells[i];
      const std::size_t padding = layout.columns[i] - std::min(layout.columns[i], cell.width());
      const bool colored = color_bar && type == Column::kBar;
      if (type == Column::kFigure) end = Pad(end, padding);
      if (colored) end += kCyan.copy(end, kCyan.size());
      end = cell.CopyTo(end);
      if (colored) end += kReset.copy(end, kReset.size());
      end = Pad(end, kGap + (type == Column::kFigure ? 0 : padding));
      used += padding + cell.width() + kGap;
    }
    const std::string_view figures(figures_.data(), end);

    static constexpr text::PlainNames kPlain;
    const std::string_view name = row.names.back();
    if (row.names.size() == 1 && row.depth == 0 && used + name.size() <= width_ &&
        kPlain.Has(name)) {
      out_.Write(figures);
      out_.Write(name);
    } else {
      WriteWrapped(figures, used, Names(layout, row));
    }
    EndLine(style);
  }

  // Like Cell::CopyTo, it overwrites a fixed size.
  static char* Pad(char* to, std::size_t columns) {
    std::memset(to, ' ', Cell::kCapacity + kGap);
    return to + columns;
  }

  static std::string Names(const Layout& layout, const Row& row) {
    std::string names;
    for (std::size_t i = 0; i + 1 < row.names.size(); ++i) {
      // Two spaces in a row must mean the end of the name.
      const bool has_gap = row.names[i].find("  ") != std::string_view::npos;
      const std::string name = text::ShowName(row.names[i], has_gap ? " " : "");
      const std::size_t padding = layout.names[i] - std::min(layout.names[i], DisplayWidth(name));
      names.append(name).append(padding + kGap, ' ');
    }
    return names + present::Indentation(row.depth) + text::ShowName(row.names.back());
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

  void EndLine(std::string_view style) {
    if (color_ && !style.empty()) out_.Write(kReset);
    out_.Write('\n');
  }

  text::Output& out_;
  std::size_t width_;
  bool color_;
  bool begun_ = false;
  std::vector<char> figures_;
};

}  // namespace

extern const OutputFormat kTable = kDocumentFormat<TerminalDocument>;

}  // namespace perftrack::exporting
