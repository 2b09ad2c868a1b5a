#include "perftrack/format/remarks.hpp"

#include "perftrack/text/costs_line.hpp"
#include "perftrack/text/escape.hpp"

namespace perftrack::format {
namespace {

using Lines = std::vector<std::string>;

Lines BothSides(const Lines& before, const Lines& after) {
  if (before == after) return before;
  Lines lines;
  for (const std::string& line : before) lines.push_back("Before: " + line);
  for (const std::string& line : after) lines.push_back("After: " + line);
  return lines;
}

}  // namespace

Remarks RemarksOn(const Snapshot& snapshot) {
  Remarks remarks;
  for (const std::string& notice : snapshot.Notices()) {
    remarks.notices.push_back(text::Escape(notice));
  }
  if (!snapshot.origin().prices.empty()) remarks.costs.push_back(text::CostsLine(snapshot));
  return remarks;
}

Remarks RemarksOn(const Comparison& comparison) {
  const Remarks before = RemarksOn(comparison.before());
  const Remarks after = RemarksOn(comparison.after());
  return {BothSides(before.notices, after.notices), BothSides(before.costs, after.costs)};
}

}  // namespace perftrack::format
