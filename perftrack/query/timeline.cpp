#include "perftrack/query/timeline.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace perftrack::query {

Timeline::Timeline(const Snapshot& snapshot) {
  std::map<std::tuple<std::int64_t, std::int64_t>, std::vector<std::string_view>> parts;
  for (const Record& record : snapshot) {
    const std::string_view part = PartOf(record, Split::kInterval);
    if (part.empty() || indexes_.contains(part)) continue;
    if (const std::optional<Interval> interval = Interval::Parse(part)) {
      indexes_[part] = 0;
      parts[{interval->start_ms, interval->end_ms}].push_back(part);
    }
  }
  for (const auto& [times, spellings] : parts) {
    for (const std::string_view part : spellings) indexes_[part] = intervals_.size();
    intervals_.push_back({std::get<0>(times), std::get<1>(times)});
    whole_ = {intervals_.front().start_ms, std::max(whole_.end_ms, intervals_.back().end_ms)};
  }
}

std::optional<std::size_t> Timeline::IndexOf(const Record& record) const {
  const auto found = indexes_.find(PartOf(record, Split::kInterval));
  return found != indexes_.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<double> Timeline::Rates(std::span<const Record> records, std::size_t steps) const {
  // Time is in milliseconds times `steps`. Every edge is then a whole number, so that no count
  // leaks into a step that its interval only touches.
  const auto scale = static_cast<std::int64_t>(steps);
  const std::int64_t step_length = whole_.end_ms - whole_.start_ms;
  std::vector<double> rates(steps);
  for (const Record& record : records) {
    const std::optional<std::size_t> index = IndexOf(record);
    if (!index) continue;
    const Interval& interval = intervals_[*index];
    const double rate = interval.PerSecond(record.count);
    const std::int64_t start = (interval.start_ms - whole_.start_ms) * scale;
    const std::int64_t end = (interval.end_ms - whole_.start_ms) * scale;
    for (std::int64_t step = start / step_length; step * step_length < end; ++step) {
      const std::int64_t overlap =
          std::min(end, (step + 1) * step_length) - std::max(start, step * step_length);
      rates[step] += rate * static_cast<double>(overlap) / static_cast<double>(step_length);
    }
  }
  return rates;
}

}  // namespace perftrack::query
