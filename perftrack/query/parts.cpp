#include "perftrack/query/parts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <perftrack/tools/query.hpp>
#include <set>

#include "perftrack/model/rename_parts.hpp"
#include "perftrack/query/interval.hpp"
#include "perftrack/text/natural_order.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack {
namespace {

std::set<std::string_view, text::NaturalOrder> PartsOf(const Snapshot& snapshot, Split split) {
  std::set<std::string_view, text::NaturalOrder> parts;
  std::set<const Context*> seen;
  const auto add = [&](const auto& items) {
    for (const auto& item : items) {
      if (seen.insert(item.context).second) parts.insert(PartOf(item, split));
    }
  };
  add(snapshot);
  add(snapshot.call_tree());
  if (const auto& divisor = snapshot.data()->divisor) add(divisor->counts);
  parts.erase("");
  return parts;
}

std::string ShortStack(std::string_view stack, bool with_positions) {
  std::string shorter;
  for (const model::StackFrame& frame : model::FramesOf(stack)) {
    const std::string_view position = text::BaseName(frame.position);
    model::AppendFrame(shorter, {frame.function, with_positions ? position : ""});
  }
  return shorter;
}

// "make [pid 4021]" becomes "make [#1]", and "worker #7" may become "worker #2". Ranks stay.
std::map<std::string_view, std::string> NumberAnew(const Snapshot& snapshot, Split split) {
  std::map<std::string_view, std::string> numbered;
  std::map<std::string_view, std::size_t> uses;
  for (const std::string_view part : PartsOf(snapshot, split)) {
    const std::size_t end = part.rfind(split == Split::kProcess ? " [pid " : " #");
    if (end == std::string_view::npos) continue;
    const std::string_view name = part.substr(0, end);
    numbered[part] = split == Split::kProcess ? fmt::format("{} [#{}]", name, ++uses[name])
                                              : fmt::format("{} #{}", name, ++uses[name]);
  }
  return numbered;
}

// The median, so that late readings and the short last interval do not matter.
std::int64_t UsualLength(const Snapshot& series) {
  std::vector<std::int64_t> lengths;
  for (const std::string_view part : PartsOf(series, Split::kInterval)) {
    if (const auto interval = query::Interval::Parse(part))
      lengths.push_back(interval->end_ms - interval->start_ms);
  }
  std::sort(lengths.begin(), lengths.end());
  return lengths.empty() ? 1 : lengths[lengths.size() / 2];
}

std::string OnGrid(std::string_view part, std::int64_t grid_ms) {
  const auto interval = query::Interval::Parse(part);
  if (!interval) return std::string(part);
  const std::int64_t start_ms = (interval->start_ms + interval->end_ms) / 2 / grid_ms * grid_ms;
  return query::Interval{start_ms, start_ms + grid_ms}.Text();
}

// `grid_ms` is given only for a side of a difference, whose parts must line up with the other's.
Snapshot NameParts(const Snapshot& snapshot, Splits splits, std::optional<std::int64_t> grid_ms) {
  const bool for_diff = grid_ms.has_value();
  query::RequireSplits(snapshot, splits);
  const Splits beyond_module = splits.Without({Split::kModule});
  if (beyond_module.empty()) return snapshot.By(splits);
  std::set<std::string_view> hosts;
  for (std::string_view process : PartsOf(snapshot, Split::kProcess)) {
    model::TakeField(process, '\t');
    hosts.insert(process);
  }
  std::map<std::string_view, std::string> numbered;
  for (const Split split : {Split::kProcess, Split::kThread}) {
    if (for_diff) numbered.merge(NumberAnew(snapshot, split));
  }
  const auto rename = [&](Split split, std::string_view part) -> std::string {
    if (!splits.Has(split)) return "";
    if (split == Split::kStack) return ShortStack(part, !for_diff);
    if (split == Split::kInterval && grid_ms) return OnGrid(part, *grid_ms);
    if (split != Split::kProcess && split != Split::kThread) return std::string(part);
    if (const auto found = numbered.find(part); found != numbered.end()) return found->second;
    const std::string_view name = model::TakeField(part, '\t');
    return hosts.size() > 1 && !part.empty() && !for_diff ? fmt::format("{} on {}", name, part)
                                                          : std::string(name);
  };
  return model::RenameParts(snapshot, rename, beyond_module);
}

}  // namespace

void query::RequireSplits(const Snapshot& snapshot, Splits splits) {
  if (splits.Without({Split::kModule}).empty() || snapshot.empty()) return;
  const Splits recorded = snapshot.splits().With({Split::kModule});
  const std::vector<Split> missing = splits.Without(recorded).List();
  if (missing.empty()) return;
  std::vector<std::string_view> names;
  for (const Split split : recorded.List()) names.push_back(SplitName(split));
  const std::string_view name = SplitName(missing.front());
  throw Error(fmt::format(
      "the input is split by {}, but not by {}; record that with {}", fmt::join(names, ", "), name,
      missing.front() == Split::kInterval
          ? "`perftrack run --every 100ms`"
          : fmt::format("`perftrack run --by {0}`, or with PERFTRACK_BY={0}", name)));
}

Snapshot SplitBy(const Snapshot& snapshot, Splits splits) {
  return NameParts(snapshot, splits, {});
}

std::array<Snapshot, 2> query::SplitForDiff(const Snapshot& before, const Snapshot& after,
                                            Splits splits) {
  const std::int64_t grid_ms = std::max(UsualLength(before), UsualLength(after));
  return {NameParts(before, splits, grid_ms), NameParts(after, splits, grid_ms)};
}

std::string query::PartText(Split split, std::string_view part) {
  if (split != Split::kStack) return std::string(part);
  std::string line;
  for (const model::StackFrame& frame : model::FramesOf(part)) {
    line.append(line.empty() ? "" : " | ").append(frame.Text());
  }
  return line;
}

}  // namespace perftrack
