// A report that is read from top to bottom. What it says is decided once, by ComposeReport and
// ComposeDiff; a Document decides how that looks in a terminal or in Markdown.
#ifndef PERFTRACK_PRESENT_DOCUMENT_HPP_
#define PERFTRACK_PRESENT_DOCUMENT_HPP_

#include <perftrack/tools/report.hpp>

#include "perftrack/present/table.hpp"
#include "perftrack/query/comparison.hpp"

namespace perftrack::present {

// `text` is escaped already.
class Document {
 public:
  virtual ~Document() = default;

  virtual void Heading(Name name, std::string_view text) = 0;
  virtual void Note(std::string_view text) = 0;  // On what came just before.
  virtual void Footnote(std::string_view text) = 0;
  virtual void Warning(std::string_view text) = 0;
  virtual void Rows(const Table& table) = 0;  // With the titles of the columns.
};

void ComposeReport(const Snapshot& snapshot, const ReportOptions& options, Document& document);
void ComposeDiff(const query::Comparison& comparison, const ReportOptions& options,
                 Document& document);

}  // namespace perftrack::present

#endif  // PERFTRACK_PRESENT_DOCUMENT_HPP_
