// Headings, notes and tables for a terminal.
#include "perftrack/export/document_format.hpp"
#include "perftrack/present/terminal_table.hpp"
#include "perftrack/text/name.hpp"
#include "perftrack/text/width.hpp"

namespace perftrack::exporting {
namespace {

namespace ansi = present::ansi;

class TerminalDocument final : public present::Document {
 public:
  TerminalDocument(text::Output& out, const ReportOptions& options)
      : out_(out), width_(options.width == 0 ? SIZE_MAX : options.width), color_(options.color) {}

  void Heading(present::Name name, std::string_view text) override {
    if (begun_) out_.Write('\n');
    WriteProse(ansi::kBold, (name ? text::ShowName(*name) + ": " : "").append(text));
  }

  void Note(std::string_view text) override { WriteProse(ansi::kDim, text); }

  void Footnote(std::string_view text) override {
    out_.Write('\n');
    Note(text);
  }

  void Warning(std::string_view text) override {
    WriteProse(ansi::kYellow, fmt::format("Note: {}", text));
  }

  void Rows(const present::Table& table) override {
    present::WriteRows(table, {width_, color_}, out_);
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
    if (color_) out_.Write(ansi::kReset);
    out_.Write('\n');
  }

  text::Output& out_;
  std::size_t width_;
  bool color_;
  bool begun_ = false;
};

}  // namespace

extern const OutputFormat kTable = kDocumentFormat<TerminalDocument>;

}  // namespace perftrack::exporting
