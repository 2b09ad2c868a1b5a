#include "perftrack/report/costs_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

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
  switch (source) {
    case CostSource::kMeasured:
      return "measured on " + host;
    case CostSource::kSet:
      return "set by the program";
    case CostSource::kDlr:
      return "from the DLR (.NET on a 1.8 GHz Opteron)";
    case CostSource::kFile:
      return "from a file";
    case CostSource::kSameHost:
      return "taken from another process on " + host;
    case CostSource::kInPlace:
      return "measured in place";
    case CostSource::kReader:
      break;
  }
  return "measured on the reading machine";
}

}  // namespace

std::string CostsLine(const Snapshot& snapshot) {
  std::map<CostSource, Group> groups;
  for (const Price& price : snapshot.origin().prices) {
    if (snapshot.records(price.category, Kind::kEvent).empty()) continue;
    Group& group = groups[price.source];
    auto& range = group.ranges.try_emplace(price.category, UINT64_MAX, 0).first->second;
    range = {std::min(range.first, price.lowest_fs), std::max(range.second, price.highest_fs)};
    group.hosts.insert(price.host);
  }
  if (groups.empty()) return "Costs: no category has one.";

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
  return fmt::format("Costs: {}.", fmt::join(parts, "; "));
}

}  // namespace perftrack::report
