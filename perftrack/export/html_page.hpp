#ifndef PERFTRACK_EXPORT_HTML_PAGE_HPP_
#define PERFTRACK_EXPORT_HTML_PAGE_HPP_

#include <string_view>

namespace perftrack::exporting {

// The files of html/ as one page, before and after its data. The build defines these.
extern const std::string_view kHtmlBeforeData;
extern const std::string_view kHtmlAfterData;

}  // namespace perftrack::exporting

#endif  // PERFTRACK_EXPORT_HTML_PAGE_HPP_
