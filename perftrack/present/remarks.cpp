#include "perftrack/present/remarks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "perftrack/present/wording.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/report/provenance.hpp"
#include "perftrack/text/escape.hpp"
#include "perftrack/text/name.hpp"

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

// The line is needed only if a category has a price, or has both events and scopes. The scopes'
// time is then the events' cost.
Lines CostsOf(const Snapshot& snapshot) {
  const std::vector<query::Section> sections = query::Sections(snapshot);
  const bool needed =
      !snapshot.origin().prices.empty() ||
      std::any_of(sections.begin(), sections.end(), [&](const query::Section& s) {
        return model::IsScope(s.kind) && !snapshot.records(s.category, Kind::kEvent).empty();
      });
  return needed ? Lines{report::CostsLine(snapshot)} : Lines();
}

Lines TimerCostOf(const Snapshot& snapshot) {
  const std::string line = report::TimerCostLine(snapshot);
  return line.empty() ? Lines() : Lines{line};
}

Lines CaveatsOf(const Snapshot& snapshot) {
  Lines lines;
  bool open = false;
  for (const query::Section& section : query::Sections(snapshot)) {
    if (!model::IsScope(section.kind)) continue;
    const model::Totals totals = model::AddUp(section.records);
    open |= totals.open != 0;
    if (totals.nesting_known) continue;
    lines.push_back(fmt::format(
        "It is not known how the timers of {} nest, so they have no sum, self time or call tree.",
        text::ShowName(section.category)));
  }
  if (open) lines.emplace_back("Open calls had not ended. Their time so far is included.");
  return lines;
}

constexpr std::array kFootnotes{CostsOf, TimerCostOf, CaveatsOf};

void Append(Lines& lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

}  // namespace

Remarks RemarksOn(const Snapshot& snapshot) {
  Remarks remarks{Escaped(snapshot.Notices()), {}};
  for (const auto footnotes_of : kFootnotes) Append(remarks.footnotes, footnotes_of(snapshot));
  return remarks;
}

Remarks RemarksOn(const query::Comparison& comparison) {
  Remarks remarks{Escaped(RawNotices(comparison)), {}};
  for (const auto footnotes_of : kFootnotes) {
    Append(remarks.footnotes,
           BothSides(footnotes_of(comparison.before()), footnotes_of(comparison.after())));
  }
  return remarks;
}

Lines OpenScopes(const Snapshot& snapshot) {
  Lines lines;
  for (const Record& record : snapshot) {
    if (!model::IsScope(record.kind) || record.measures->open == 0) continue;
    lines.push_back(fmt::format("{}: {} has {}.", text::ShowName(record.category),
                                text::ShowName(record.key),
                                Counted(record.measures->open, "open call")));
  }
  return lines;
}

Lines RawNotices(const query::Comparison& comparison) {
  return BothSides(comparison.before().Notices(), comparison.after().Notices());
}

}  // namespace perftrack::present
