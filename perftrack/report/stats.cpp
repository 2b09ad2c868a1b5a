// The layout of the DLR's PerfTrack.DumpStats.
#include <algorithm>
#include <perftrack/histogram.hpp>

#include "perftrack/model/totals.hpp"
#include "perftrack/model/vm_categories.hpp"
#include "perftrack/report/costs_line.hpp"
#include "perftrack/report/sections.hpp"

namespace perftrack {
namespace {

using text::Output;

bool IsCounted(const Record& record) {
  return record.kind == Kind::kEvent && !model::IsVmCategory(record.category);
}

// `events` are sorted by key, which settles ties.
void WriteRows(std::span<const Record> events, Output& out) {
  struct Row {
    std::uint64_t count;
    std::string_view key;
  };
  std::vector<Row> rows;
  rows.reserve(events.size());
  for (const Record& event : events) rows.push_back({event.count, event.key});
  std::stable_sort(rows.begin(), rows.end(),
                   [](const Row& a, const Row& b) { return a.count < b.count; });
  for (const Row& row : rows) {
    out.WriteEscaped(row.key);
    out.Write(' ');
    out.WriteCount(row.count);
    out.Write('\n');
  }
}

struct Wording {
  std::string subject;
  std::string_view time;
};

Wording WordingOf(std::string_view category) {
  if (category == "Exceptions") return {"Exception (Exceptions)", "throwtime"};
  if (category == "Fields") return {"field", "time"};
  if (category == "Methods") return {"calls", "calltime"};
  return {text::Escape(category), "time"};
}

// Returns the category's estimated seconds.
double WriteTotal(const Snapshot& snapshot, std::string_view category, Output& out) {
  const model::Totals total = model::AddUp(snapshot.records(category, Kind::kEvent));
  const double seconds = static_cast<double>(total.cost_fs) / 1e15;
  const auto& prices = snapshot.origin().prices;
  const auto price = std::partition_point(prices.begin(), prices.end(),
                                          [&](const Price& p) { return p.category < category; });
  const Wording wording = WordingOf(category);
  out.Print("Total {} = {}", wording.subject, total.saturated_count());
  if (total.cost_fs != 0 || (price != prices.end() && price->category == category)) {
    out.Print(" ({} = ~{:.6g} secs)", wording.time, seconds);
  }
  out.Write('\n');
  return seconds;
}

void WriteEvents(const Snapshot& snapshot, Output& out) {
  std::vector<std::string_view> categories = snapshot.categories();
  std::erase_if(categories, [&](std::string_view category) {
    return !IsCounted(snapshot.records(category).front());
  });
  out.Write("\n---- Performance Details ----\n\n");
  for (const std::string_view category : categories) {
    out.Print("Category : {}\n", text::Escape(category));
    WriteRows(snapshot.records(category, Kind::kEvent), out);
    out.Write('\n');
  }
  out.Write("\n---- Performance Summary ----\n\n");
  double seconds = 0;
  for (const std::string_view category : categories) seconds += WriteTotal(snapshot, category, out);
  out.Print("\nTotal Known Times: {:.6g}\n{}\n", seconds, report::CostsLine(snapshot));
}

void WriteSampledTotals(const Snapshot& snapshot, Output& out) {
  std::string_view gap = "\n";
  for (const std::string_view category : snapshot.categories()) {
    const model::Totals total = model::AddUp(snapshot.records(category, Kind::kSampled));
    if (total.count == 0) continue;
    out.Print("{}Sampled {} = {} (time = ~{:.6g} secs {})\n", std::exchange(gap, ""),
              text::Escape(category), total.saturated_count(), total.nanoseconds() / 1e9,
              report::Margin(total.scope_ns, total.variance));
  }
}

void WriteStats(const Snapshot& snapshot, Output& out) {
  // The first record of each category and kind speaks for the rest.
  const auto has = [&](auto test) {
    for (std::span<const Record> rest = snapshot.records(); !rest.empty();) {
      if (test(rest[0])) return true;
      rest = rest.subspan(snapshot.records(rest[0].category, rest[0].kind).size());
    }
    return false;
  };
  if (has(IsCounted)) WriteEvents(snapshot, out);
  if (has([](const Record& r) { return model::IsScope(r.kind); })) {
    out.Write("\n---- Timers ----\n\n");
    report::WriteProfile(snapshot, out, {});
    WriteSampledTotals(snapshot, out);
  }
  if (has([](const Record& r) { return r.kind != Kind::kEvent; })) {
    out.Write("\n---- Distributions ----\n\n");
    report::WriteDistributions(snapshot, out, false);
  }
  if (has([](const Record& r) { return r.kind == Kind::kEvent && !IsCounted(r); })) {
    out.Write("\n---- VM Profile ----\n\n");
    report::WriteVmProfile(snapshot, out, {});
  }
}

}  // namespace

void DumpStats(const Snapshot& snapshot, std::ostream& out) {
  report::Dump(snapshot, out, WriteStats);
}

void DumpStats(const Snapshot& snapshot, std::ostream& out, const CostModel& costs) {
  DumpStats(WithCosts(snapshot, costs), out);
}

void detail::DumpRows(std::vector<std::pair<Int128, std::string>> rows, std::ostream& stream) {
  std::sort(rows.begin(), rows.end());
  Output out(stream);
  for (const auto& [count, key] : rows) out.Print("{} {}\n", text::Escape(key), count);
  out.Finish();
}

}  // namespace perftrack
