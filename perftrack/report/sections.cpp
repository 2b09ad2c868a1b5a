#include "perftrack/report/sections.hpp"

#include <algorithm>

#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/model/totals.hpp"
#include "perftrack/report/provenance.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack::report {

void Dump(const Snapshot& snapshot, std::ostream& stream,
          const std::function<void(const Snapshot&, text::Output&)>& write) {
  text::Output out(stream);
  write(model::OneRecordPerKey(snapshot), out);
  for (const std::string& notice : snapshot.Notices())
    out.Print("Note: {}\n", text::Escape(notice));
  out.Finish();
}

RowNames::RowNames(const std::vector<const Record*>& rows)
    : several_(std::any_of(rows.begin(), rows.end(), [&](const Record* row) {
        return row->category != rows.front()->category;
      })) {}

std::string RowNames::operator()(const Record& row) const {
  return several_ ? text::Escape(row.category) + ": " + text::Escape(row.key)
                  : text::Escape(row.key);
}

std::string Margin(double nanoseconds, double variance) {
  const double margin = model::Margin(variance);
  if (nanoseconds == 0) return "+-" + text::Duration(margin);
  return fmt::format("+-{:.1f}%", text::Percent(margin, nanoseconds));
}

std::string OpenMark(const Record& scope) {
  return scope.measures->open == 0 ? "" : fmt::format(" ({} open)", scope.measures->open);
}

void WriteTimerCost(const Snapshot& snapshot, text::Output& out) {
  if (const std::string line = TimerCostLine(snapshot); !line.empty()) out.Print("{}\n", line);
}

}  // namespace perftrack::report
