#include "perftrack/report/provenance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "perftrack/model/prices.hpp"
#include "perftrack/text/escape.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack::report {
namespace {

struct Group {
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> ranges;  // By category.
  std::set<std::string> hosts;
};

std::string Provenance(CostSource source, const std::set<std::string>& hosts) {
  const std::string host =
      hosts.size() == 1 ? text::Escape(*hosts.begin()) : fmt::format("{} hosts", hosts.size());
  const auto typical = [](const std::string& where) {
    return fmt::format("typical of a simple case on {} and not measured in this program", where);
  };
  switch (source) {
    case CostSource::kMeasured:
      return typical(host);
    case CostSource::kSet:
      return "set by the program";
    case CostSource::kDlr:
      return "from the DLR (.NET on a 1.8 GHz Opteron)";
    case CostSource::kFile:
      return "from a file";
    case CostSource::kSameHost:
      return typical(host + ", from another process there,");
    case CostSource::kInPlace:
      return "measured in place";
    case CostSource::kReader:
      break;
  }
  return typical("the reading machine");
}

}  // namespace

bool ScopesStandForEvents(const Snapshot& snapshot, std::string_view category, Kind kind) {
  const std::span<const Record> scopes = snapshot.records(category, kind);
  return !scopes.empty() && !(kind == Kind::kTimer && category == "Functions") &&
         model::AddUp(scopes).nesting_known;
}

std::optional<model::Totals> MeasuredCost(const Snapshot& snapshot, std::string_view category,
                                          Kind kind) {
  if (!ScopesStandForEvents(snapshot, category, kind) ||
      model::HasPrice(snapshot.origin(), category, model::Basis::kGiven)) {
    return std::nullopt;
  }
  const model::Totals totals = model::AddUp(snapshot.records(category, kind));
  if (kind == Kind::kSampled && !totals.observed()) return std::nullopt;
  return totals;
}

std::string CostsLine(const Snapshot& snapshot) {
  std::map<CostSource, Group> groups;
  for (const Price& price : snapshot.origin().prices) {
    if (snapshot.records(price.category).empty()) continue;
    Group& group = groups[price.source];
    auto& range = group.ranges.try_emplace(price.category, UINT64_MAX, 0).first->second;
    range = {std::min(range.first, price.lowest_fs), std::max(range.second, price.highest_fs)};
    group.hosts.insert(price.host);
  }

  std::vector<std::string> parts;
  for (const auto& [source, group] : groups) {
    std::vector<std::string> prices;
    for (const auto& [category, range] : group.ranges) {
      const std::string low = text::Duration(static_cast<double>(range.first) / 1e6);
      const std::string high = text::Duration(static_cast<double>(range.second) / 1e6);
      prices.push_back(text::Escape(category) + " " + low + (low == high ? "" : ".." + high));
    }
    parts.push_back(
        fmt::format("{} per event, {}", fmt::join(prices, ", "), Provenance(source, group.hosts)));
  }
  std::vector<std::string> measured;
  for (const std::string_view category : snapshot.categories()) {
    if (MeasuredCost(snapshot, category, Kind::kTimer) ||
        MeasuredCost(snapshot, category, Kind::kSampled)) {
      measured.push_back(text::Escape(category));
    }
  }
  if (!measured.empty()) {
    parts.push_back(fmt::format("{} measured in place, by scopes", fmt::join(measured, ", ")));
  }
  if (parts.empty()) return "Costs: no category has one.";
  return fmt::format("Costs: {}.", fmt::join(parts, "; "));
}

std::string TimerCostLine(const Snapshot& snapshot) {
  const double cost = snapshot.origin().timer_cost_ns;
  const auto is_timer = [](const Record& record) { return record.kind == Kind::kTimer; };
  if (cost == 0 || std::none_of(snapshot.begin(), snapshot.end(), is_timer)) return {};
  std::string line =
      fmt::format("One timer costs {}, which has been taken out of the timers around it.",
                  text::Duration(cost));
  // The processor overlaps some of a call's work with its timer's readings of the clock.
  // Subtracting the timer's cost also removes that work, which matters for very short calls.
  constexpr double kLeastShare = 0.15;
  double taken_ns = 1e6;
  const Record* shortest = nullptr;
  for (const Record& record : snapshot) {
    if (!is_timer(record)) continue;
    const double ns = cost * static_cast<double>(record.measures->values.count());
    if (ns <= taken_ns || ns < kLeastShare * record.Seconds() * 1e9) continue;
    taken_ns = ns;
    shortest = &record;
  }
  if (shortest == nullptr) return line;
  return fmt::format(
      "{} Calls of \"{}\" are so short that their total, and those around it, may be up to {} too "
      "low: use a sampled scope.",
      line, text::Escape(shortest->key), text::Duration(taken_ns));
}

}  // namespace perftrack::report
