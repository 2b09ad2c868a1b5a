// GitHub Flavored Markdown, for pull requests.
#include "perftrack/export/document_format.hpp"
#include "perftrack/text/name.hpp"

namespace perftrack::exporting {
namespace {

using present::Cell;
using present::Column;
using present::Row;
using present::Table;

// Only in a code span is a name safe from links, mentions, emoji and HTML.
std::string CodeSpan(std::string_view name) {
  std::string fence = "`";
  while (name.find(fence) != std::string::npos) fence += '`';
  const std::string_view padding = fence.size() == 1 ? "" : " ";
  return fmt::format("{0}{1}{2}{1}{0}", fence, padding, name);
}

// GitHub makes links, mentions and emoji of such words, even if their marks are escaped.
bool MayBecomeLink(std::string_view word) {
  return word.find_first_of("@#") != word.npos || word.find("://") != word.npos ||
         word.find("www.") != word.npos || word.find(':') != word.rfind(':');
}

// In a table, a bar ends the cell even inside a code span.
std::string CodeInCell(std::string_view name) { return text::MarkEach(CodeSpan(name), "|", '\\'); }

std::string Prose(std::string_view text, std::string (*code)(std::string_view) = CodeSpan) {
  std::string prose;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::max<std::size_t>(text.find(' '), 1));
    prose += MayBecomeLink(word) ? code(word) : text::MarkEach(word, "\\`*_[]<>&|~$", '\\');
    text.remove_prefix(word.size());
  }
  if (prose.starts_with('-') || prose.starts_with('+')) prose.insert(0, 1, '\\');
  return prose;
}

class MarkdownDocument final : public present::Document {
 public:
  MarkdownDocument(text::Output& out, const ReportOptions&) : out_(out) {}

  void Heading(present::Name name, std::string_view text) override {
    BeginBlock();
    out_.Print("### {}{}\n", name ? CodeSpan(text::ShowName(*name)) + ": " : "", Prose(text));
  }

  void Note(std::string_view text) override {
    BeginBlock();
    out_.Print("{}\n", Prose(text));
  }

  void Footnote(std::string_view text) override { Note(text); }

  void Warning(std::string_view text) override {
    BeginBlock();
    out_.Print("> **Note:** {}\n", Prose(text));
  }

  // Names come first here, as the browser wraps them.
  void Rows(const Table& table) override {
    BeginBlock();
    std::string rule;
    for (const std::string_view title : table.name_titles) {
      out_.Print("| {} ", title);
      rule += "|:--";
    }
    for (const Column& column : table.columns) {
      out_.Print("| {} ", Prose(column.title, CodeInCell));
      rule += column.is_number() ? "|--:" : "|:--";
    }
    out_.Print("|\n{}|\n", rule);

    Row row = table.EmptyRow();
    figures_.resize(table.columns.size() * (Cell::kCapacity + 3) + 1);
    for (std::size_t i = 0; i < table.rows; ++i) {
      table.fill(i, row);
      WriteRow(row);
    }
  }

 private:
  void BeginBlock() {
    if (begun_) out_.Write('\n');
    begun_ = true;
  }

  void WriteRow(const Row& row) {
    static constexpr text::PlainNames kPlain("`|");
    out_.Write('|');
    for (const present::Name& name : row.names) {
      out_.Write(' ');
      if (row.depth != 0 && &name == &row.names.back()) out_.Write(present::Indentation(row.depth));
      if (!name) {
        out_.Write(" |");
      } else if (kPlain.Has(*name)) {
        out_.Write('`');
        out_.Write(*name);
        out_.Write("` |");
      } else {
        // A pipe ends the cell even inside a code span.
        out_.Print("{} |", CodeInCell(text::ShowName(*name)));
      }
    }
    char* end = figures_.data();
    for (const Cell& cell : row.cells) {
      *end++ = ' ';
      end = cell.CopyTo(end);
      *end++ = ' ';
      *end++ = '|';
    }
    *end++ = '\n';
    out_.Write({figures_.data(), end});
  }

  text::Output& out_;
  std::vector<char> figures_;
  bool begun_ = false;
};

}  // namespace

extern const OutputFormat kMarkdown = kDocumentFormat<MarkdownDocument>;

}  // namespace perftrack::exporting
