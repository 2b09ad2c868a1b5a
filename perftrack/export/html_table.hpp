// The tables of the page, as the JSON that html/data.d.ts describes.
#ifndef PERFTRACK_EXPORT_HTML_TABLE_HPP_
#define PERFTRACK_EXPORT_HTML_TABLE_HPP_

#include "perftrack/present/columns.hpp"
#include "perftrack/text/output.hpp"

namespace perftrack::exporting {

// `text` is escaped already.
void WritePageString(text::Output& out, std::string_view text);
void WritePageName(text::Output& out, std::string_view bytes);

// What a table's rows hold beyond their cells.
struct PageExtras {
  bool plots = false;
  const query::Timeline* series = nullptr;  // If set, the figures of each interval, for windows.
  present::Amounts::Keys keys = present::Amounts::kOneKey;  // How those add up.
};

// Writes null for a table with no rows.
void WritePageTable(text::Output& out, const present::Table& table, const PageExtras& extras = {});

}  // namespace perftrack::exporting

#endif  // PERFTRACK_EXPORT_HTML_TABLE_HPP_
