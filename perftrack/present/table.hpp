// The table that the terminal, Markdown, the page and `top` all draw. Its cells hold finished text,
// so a figure is chosen and rounded once, and reads the same everywhere.
#ifndef PERFTRACK_PRESENT_TABLE_HPP_
#define PERFTRACK_PRESENT_TABLE_HPP_

#include <array>
#include <cstring>
#include <functional>
#include <perftrack/diff.hpp>

namespace perftrack::present {

struct Column {
  // A running share is true only while the rows keep their order.
  enum Type : std::uint8_t { kFigure, kRunningShare, kWord, kBar, kSparkline };

  std::string title;  // Escaped, and at most Cell::kCapacity bytes.
  // Where room is short, the highest goes first. A column with 0 always stays.
  int dispensable = 0;
  Type type = kFigure;
  std::optional<Figure> adds_up{};  // Set if it shows a count, a sum or a time.
  std::size_t least_width = 0;      // Keeps a live view steady while its figures grow.

  bool is_number() const { return type == kFigure || type == kRunningShare; }
};

// A short text with no markup in it, and the number that it stands for.
class Cell {
 public:
  // For 128 bits with a sign.
  static constexpr std::size_t kCapacity = 48;
  static constexpr std::size_t kLongestSparkline = kCapacity / std::string_view("█").size();

  void Set(std::string_view text, double value = 0);
  void SetCount(Int128 count, bool with_sign = false);
  void SetLowerBound(Int128 count);
  void SetPercent(double part, double whole);
  void SetBar(double part, double whole);
  // Scaled to the highest. Only 0 gets the lowest glyph.
  void SetSparkline(std::span<const double> heights);

  std::string_view text() const { return {bytes_.data(), size_}; }
  std::size_t width() const { return width_; }
  double value() const { return value_; }  // What the page sorts and draws by.

  // Copies the text and returns its end. It overwrites kCapacity bytes, as a fixed size is faster.
  char* CopyTo(char* to) const {
    std::memcpy(to, bytes_.data(), kCapacity);
    return to + size_;
  }

 private:
  void AppendGlyph(std::string_view glyph);

  std::array<char, kCapacity> bytes_{};
  std::uint32_t size_ = 0;
  std::uint32_t width_ = 0;
  double value_ = 0;
};

enum class Trend : std::uint8_t { kNone, kUp, kDown };

// Raw bytes, or unset for a blank. The empty name is a name like any other.
using Name = std::optional<std::string_view>;

struct Row {
  std::vector<Cell> cells;  // One for each column.
  std::vector<Name> names;
  std::size_t depth = 0;  // Indents the last name.
  Trend trend = Trend::kNone;
  // What the page plots: the row's own record, and its records in each interval of a series.
  const Record* record = nullptr;
  std::span<const Record> series{};
};

struct Table {
  Name category{};      // Begins the heading.
  std::string title{};  // The rest of the heading. It and the notes are escaped.
  std::vector<Column> columns{};
  std::vector<std::string_view> name_titles{};
  std::size_t rows = 0;
  // Called for rows 0, 1, 2 and so on with one Row, which keeps its cells. It may start over. The
  // names last until the next call.
  std::function<void(std::size_t, Row&)> fill{};
  std::vector<std::string> notes{};
  // For a tree whose first column adds up: the text of a sum of that column's values.
  std::function<std::string(double)> sum_text{};

  Row EmptyRow() const {
    return {std::vector<Cell>(columns.size()), std::vector<Name>(name_titles.size())};
  }
};

// What goes before a name at a depth of a tree.
std::string Indentation(std::size_t depth);

}  // namespace perftrack::present

#endif  // PERFTRACK_PRESENT_TABLE_HPP_
