#ifndef PERFTRACK_EXPORT_DOCUMENT_FORMAT_HPP_
#define PERFTRACK_EXPORT_DOCUMENT_FORMAT_HPP_

#include "perftrack/export/output_format.hpp"
#include "perftrack/present/document.hpp"
#include "perftrack/text/output.hpp"

namespace perftrack::exporting {

template <class Style, class Subject,
          void (*kCompose)(const Subject&, const ReportOptions&, present::Document&)>
void WriteInStyle(const Subject& subject, std::ostream& stream, const ReportOptions& options) {
  text::Output out(stream);
  Style document(out, options);
  kCompose(subject, options, document);
  out.Finish();
}

// The format that shows reports and differences on a Document of the class `Style`.
template <class Style>
constexpr OutputFormat kDocumentFormat{
    .report = WriteInStyle<Style, Snapshot, present::ComposeReport>,
    .diff = WriteInStyle<Style, query::Comparison, present::ComposeDiff>,
    .trim = std::nullopt,
    .splits = SplitUse::kAsAskedWithSeries,
    .default_top = 20,
    .has_rows = true};

}  // namespace perftrack::exporting

#endif  // PERFTRACK_EXPORT_DOCUMENT_FORMAT_HPP_
