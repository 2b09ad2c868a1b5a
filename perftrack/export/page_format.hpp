#ifndef PERFTRACK_EXPORT_PAGE_FORMAT_HPP_
#define PERFTRACK_EXPORT_PAGE_FORMAT_HPP_

#include "perftrack/export/output_format.hpp"
#include "perftrack/present/page.hpp"
#include "perftrack/text/output.hpp"

namespace perftrack::format {

template <class Style, class Subject,
          void (*kWritePage)(const Subject&, const ReportOptions&, Page&)>
void WriteInStyle(const Subject& subject, std::ostream& stream, const ReportOptions& options) {
  text::Output out(stream);
  Style page(out, options);
  kWritePage(subject, options, page);
  out.Finish();
}

// The format that shows reports and differences on a Page of the class `Style`.
template <class Style>
constexpr OutputFormat kPageFormat{.report = WriteInStyle<Style, Snapshot, WriteReportPage>,
                                   .diff = WriteInStyle<Style, Comparison, WriteDiffPage>,
                                   .trim = std::nullopt,
                                   .default_top = 20};

}  // namespace perftrack::format

#endif  // PERFTRACK_EXPORT_PAGE_FORMAT_HPP_
