// The layout of the DLR's PerfTrack.DumpStats.
#include <algorithm>
#include <perftrack/histogram.hpp>
#include <set>

#include "perftrack/model/prices.hpp"
#include "perftrack/model/totals.hpp"
#include "perftrack/model/vm_categories.hpp"
#include "perftrack/report/provenance.hpp"
#include "perftrack/report/sections.hpp"

namespace perftrack {
namespace {

using text::Output;

// One category of the details and the summary.
struct Listing {
  struct Row {
    std::uint64_t count;
    const Record* record;
  };

  std::string_view category;
  std::vector<Row> rows{};  // By key.
};

// A scope is listed like an event of its key. Where a key has both, they count the same thing, so
// only the event is listed.
std::vector<Listing> Listings(const Snapshot& snapshot) {
  using Row = Listing::Row;
  std::vector<Listing> listings;
  for (const std::string_view category : snapshot.categories()) {
    if (model::IsVmCategory(category)) continue;
    std::vector<Row> rows;
    for (const Kind kind : {Kind::kEvent, Kind::kTimer, Kind::kSampled}) {
      if (kind != Kind::kEvent && !report::ScopesStandForEvents(snapshot, category, kind)) continue;
      const auto earlier = std::ssize(rows);
      for (const Record& record : snapshot.records(category, kind)) {
        rows.push_back({record.count, &record});
      }
      if (earlier == 0) continue;
      std::inplace_merge(rows.begin(), rows.begin() + earlier, rows.end(),
                         [](const Row& a, const Row& b) { return a.record->key < b.record->key; });
      const auto same_key = [](const Row& a, const Row& b) {
        return a.record->key == b.record->key;
      };
      rows.erase(std::unique(rows.begin(), rows.end(), same_key), rows.end());
    }
    if (!rows.empty()) listings.push_back({category, std::move(rows)});
  }
  return listings;
}

void WriteRows(std::vector<Listing::Row> rows, Output& out) {
  std::stable_sort(rows.begin(), rows.end(),
                   [](const auto& a, const auto& b) { return a.count < b.count; });
  for (const auto& [count, record] : rows) {
    out.WriteEscaped(record->key);
    out.Write(' ');
    if (record->lower_bound) out.Write(">=");
    out.WriteCount(count);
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

// The sum of the categories' times.
struct KnownTime {
  double seconds = 0;
  std::set<Kind> kinds;  // That have time in it. One kind's time may hold another's.
};

void WriteTotal(const Snapshot& snapshot, const Listing& listing, KnownTime& known, Output& out) {
  std::uint64_t count = 0;
  Int128 cost_fs = 0;
  for (const Listing::Row& row : listing.rows) {
    model::AddTo(count, row.count);
    model::AddTo(cost_fs, row.record->cost_fs);
  }
  if (cost_fs != 0) known.kinds.insert(Kind::kEvent);
  double seconds = static_cast<double>(cost_fs) / 1e15;
  bool has_time = cost_fs != 0 || !model::PricesOf(snapshot.origin(), listing.category).empty();
  std::optional<double> variance;
  for (const Kind kind : {Kind::kTimer, Kind::kSampled}) {
    const auto measured = report::MeasuredCost(snapshot, listing.category, kind);
    if (!measured) continue;
    has_time = true;
    seconds += std::max(measured->nanoseconds(), 0.0) / 1e9;
    if (measured->self_ns != 0) known.kinds.insert(kind);
    if (kind == Kind::kSampled) variance = measured->variance;
  }
  known.seconds += seconds;

  const Wording wording = WordingOf(listing.category);
  out.Print("Total {} = {}", wording.subject, count);
  if (has_time) {
    out.Print(" ({} = ~{:.6g} secs{})", wording.time, seconds,
              variance ? " " + report::Margin(seconds * 1e9, *variance) : "");
  }
  out.Write('\n');
}

void WriteListings(const Snapshot& snapshot, std::span<const Listing> listings, Output& out) {
  out.Write("\n---- Performance Details ----\n\n");
  for (const Listing& listing : listings) {
    out.Print("Category : {}\n", text::Escape(listing.category));
    WriteRows(listing.rows, out);
    out.Write('\n');
  }
  out.Write("\n---- Performance Summary ----\n\n");
  KnownTime known;
  for (const Listing& listing : listings) WriteTotal(snapshot, listing, known, out);
  out.Print("\nTotal Known Times: {:.6g}\n{}\n", known.seconds, report::CostsLine(snapshot));
  if (known.kinds.size() > 1) {
    out.Write(
        "An event inside a scope, or a timer and a sampled scope that nest, count twice in that "
        "total.\n");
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
  if (const auto listings = Listings(snapshot); !listings.empty()) {
    WriteListings(snapshot, listings, out);
  }
  if (has([](const Record& r) { return model::IsScope(r.kind); })) {
    out.Write("\n---- Timers ----\n\n");
    report::WriteProfile(snapshot, out, {});
  }
  if (std::any_of(snapshot.begin(), snapshot.end(), report::HasHistogram)) {
    out.Write("\n---- Distributions ----\n\n");
    report::WriteDistributions(snapshot, out, false);
  }
  if (has([](const Record& r) {
        return r.kind == Kind::kEvent && model::IsVmCategory(r.category);
      })) {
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
