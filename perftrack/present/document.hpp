// A report for people as headings, notes and tables. What it says is decided once, by
// ComposeReport and ComposeDiff; a Document decides how that looks in a terminal or in Markdown.
#ifndef PERFTRACK_PRESENT_DOCUMENT_HPP_
#define PERFTRACK_PRESENT_DOCUMENT_HPP_

#include <array>
#include <cstring>
#include <functional>
#include <perftrack/tools/report.hpp>

#include "perftrack/query/comparison.hpp"

namespace perftrack::present {

struct Column {
  enum Type : std::uint8_t { kFigure, kWord, kBar };

  std::string_view title;
  // Where room is short, the highest goes first. A column with 0 always stays.
  int dispensable = 0;
  Type type = kFigure;
};

// A short text with no markup in it.
class Cell {
 public:
  void Set(std::string_view text);
  void SetCount(Int128 count, bool with_sign = false);
  void SetLowerBound(Int128 count);
  void SetPercent(double part, double whole);
  void SetBar(double part, double whole);

  std::string_view text() const { return {bytes_.data(), size_}; }
  std::size_t width() const { return width_; }

  // Copies the text and returns its end. It overwrites kCapacity bytes, as a fixed size is faster.
  char* CopyTo(char* to) const {
    std::memcpy(to, bytes_.data(), kCapacity);
    return to + size_;
  }

  // For 128 bits with a sign.
  static constexpr std::size_t kCapacity = 48;

 private:
  std::array<char, kCapacity> bytes_{};
  std::uint32_t size_ = 0;
  std::uint32_t width_ = 0;
};

enum class Trend : std::uint8_t { kNone, kUp, kDown };

struct Row {
  std::vector<Cell> cells;              // One for each column.
  std::vector<std::string_view> names;  // Raw bytes.
  std::size_t depth = 0;                // Indents the last name.
  Trend trend = Trend::kNone;
};

// Names come after the figures, so that a long one moves nothing else.
struct Table {
  std::vector<Column> columns;
  std::vector<std::string_view> name_titles;
  std::size_t rows = 0;
  // Called for rows 0, 1, 2 and so on with one Row, which keeps its cells. It may start over.
  std::function<void(std::size_t, Row&)> fill{};

  Row EmptyRow() const {
    return {std::vector<Cell>(columns.size()), std::vector<std::string_view>(name_titles.size())};
  }
};

// `text` is escaped already, and `name` is raw bytes.
class Document {
 public:
  virtual ~Document() = default;

  virtual void Heading(std::optional<std::string_view> name, std::string_view text) = 0;
  virtual void Note(std::string_view text) = 0;  // On what came just before.
  virtual void Footnote(std::string_view text) = 0;
  virtual void Warning(std::string_view text) = 0;
  virtual void Add(const Table& table) = 0;
};

void ComposeReport(const Snapshot& snapshot, const ReportOptions& options, Document& document);
void ComposeDiff(const query::Comparison& comparison, const ReportOptions& options,
                 Document& document);

// "87.4us", or "~87.4us" for an estimate, or "~87.4us ±1.20us" for a sampled scope. Empty for a
// value, and for what was only counted.
std::string TimeText(Kind kind, double nanoseconds, double variance = 0, bool with_sign = false);

// "1 key" or "1200 keys".
std::string Counted(Int128 count, std::string_view noun);

// What goes before a name at a depth of the call tree.
std::string Indentation(std::size_t depth);

}  // namespace perftrack::present

#endif  // PERFTRACK_PRESENT_DOCUMENT_HPP_
