// Writing a snapshot or a difference in any format. Failures throw Error.
#ifndef PERFTRACK_TOOLS_REPORT_HPP_
#define PERFTRACK_TOOLS_REPORT_HPP_

#include <functional>
#include <iosfwd>
#include <optional>
#include <perftrack/diff.hpp>
#include <perftrack/dump.hpp>
#include <perftrack/tools/query.hpp>
#include <string>
#include <vector>

namespace perftrack {

struct ReportOptions {
  std::string format = "table";
  // Keys to show in each category, or changes in a difference; 0 for all. If unset, "table" and
  // "markdown" show 20 and the others all. Totals always include what is left out.
  std::optional<std::size_t> top{};
  // "json" reports keep every split; "stats", "profile", "histogram" and "vm" refuse any.
  Splits by{};
  std::size_t width = 0;  // "table": columns to fit; 0 for no limit.
  bool color = false;     // "table".
  // "folded": a call tree in ns, in place of events. It is the timers', if there are any.
  bool call_tree = false;
  ProfileOptions profile{};
  VmTables vm{};
  // Gets the notices, escaped, for which "csv" and "folded" have no place.
  std::function<void(std::string_view)> warn{};
  bool sampled_tree = false;  // "folded": the sampled scopes' call tree, even if there are timers.
  // Of the rows of "table", "markdown", "html" and "csv", and of any difference, where it goes by
  // the size of the change. It also says which rows are the `top`.
  std::optional<Order> sort{};
  // "html": the files that the snapshot was read from, for the heading. A difference has two.
  std::vector<std::string> inputs{};
};

PERFTRACK_CXX_API std::vector<std::string> ReportFormats();
PERFTRACK_CXX_API std::vector<std::string> DiffFormats();

PERFTRACK_CXX_API void WriteReport(const Snapshot& snapshot, std::ostream& out,
                                   const ReportOptions& options = {});
PERFTRACK_CXX_API void WriteDiff(const Snapshot& before, const Snapshot& after, std::ostream& out,
                                 const ReportOptions& options = {});

}  // namespace perftrack

#endif  // PERFTRACK_TOOLS_REPORT_HPP_
