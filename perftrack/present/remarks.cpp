#include "perftrack/present/remarks.hpp"

#include "perftrack/report/costs_line.hpp"
#include "perftrack/text/escape.hpp"

namespace perftrack::present {
namespace {

using Lines = std::vector<std::string>;

Lines BothSides(const Lines& before, const Lines& after) {
  if (before == after) return before;
  Lines lines;
  for (const std::string& line : before) lines.push_back("Before: " + line);
  for (const std::string& line : after) lines.push_back("After: " + line);
  return lines;
}

Lines Escaped(Lines lines) {
  for (std::string& line : lines) line = text::Escape(line);
  return lines;
}

Lines CostsOf(const Snapshot& snapshot) {
  return snapshot.origin().prices.empty() ? Lines() : Lines{report::CostsLine(snapshot)};
}

}  // namespace

Remarks RemarksOn(const Snapshot& snapshot) {
  return {Escaped(snapshot.Notices()), CostsOf(snapshot)};
}

Remarks RemarksOn(const query::Comparison& comparison) {
  return {Escaped(RawNotices(comparison)),
          BothSides(CostsOf(comparison.before()), CostsOf(comparison.after()))};
}

Lines RawNotices(const query::Comparison& comparison) {
  return BothSides(comparison.before().Notices(), comparison.after().Notices());
}

}  // namespace perftrack::present
