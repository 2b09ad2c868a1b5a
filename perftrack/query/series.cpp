#include "perftrack/query/series.hpp"

#include <utility>

#include "perftrack/model/rename_parts.hpp"
#include "perftrack/query/interval.hpp"
#include "perftrack/query/remainder.hpp"

namespace perftrack::query {

namespace {

Snapshot InInterval(const Snapshot& snapshot, Interval interval) {
  const std::string text = interval.Text();
  std::map<const Context*, Context> contexts;
  return model::EditEach(snapshot, [&](auto item) {
    Context& context =
        contexts.try_emplace(item.context, model::CopyOf(item.context)).first->second;
    context.interval = text;
    item.context = &context;
    return item;
  });
}

}  // namespace

void SeriesBuilder::AddSlice(Slices& slices, std::size_t interval, const Snapshot& slice) {
  if (slice.empty() && slice.call_tree().empty()) return;
  const auto [known, added] = slices.try_emplace(interval, slice);
  if (!added) known->second = Merge(known->second, slice);
}

void SeriesBuilder::Add(const std::string& process, const Snapshot& added, bool was_reset) {
  Slices& slices = unsettled_[process];
  if (was_reset && !std::exchange(slices, {}).empty()) {
    model::AddTo(
        origin_,
        {.notices = {"A process reset its counts, so its series begins at its last reset."}});
  }
  AddSlice(slices, ends_ms_.size(), added);
}

void SeriesBuilder::Close(std::chrono::milliseconds time) {
  // A reading that is on time, to within 2%, gets a round figure.
  const auto nearest = (time + period_ / 2) / period_ * period_;
  const bool on_time = abs(time - nearest) <= period_ / 50;
  const std::int64_t end_ms = (on_time ? nearest : time).count();
  if (end_ms <= (ends_ms_.empty() ? 0 : ends_ms_.back())) return;
  ends_ms_.push_back(end_ms);
  const std::size_t size = ends_ms_.size();
  if (size == kMostIntervals ||
      (size % 2 == 0 && size >= 2 * kFewestIntervals && CountRecords() > kMostRecords)) {
    JoinNeighbours();
  }
}

std::size_t SeriesBuilder::CountRecords() const {
  std::size_t count = 0;
  const auto add = [&](const Slices& slices) {
    for (const auto& [interval, slice] : slices) count += slice.size() + slice.call_tree().size();
  };
  add(settled_);
  for (const auto& [process, slices] : unsettled_) add(slices);
  return count;
}

void SeriesBuilder::JoinNeighbours() {
  const auto join = [](Slices& slices) {
    for (const auto& [interval, slice] : std::exchange(slices, {}))
      AddSlice(slices, interval / 2, slice);
  };
  join(settled_);
  for (auto& [process, slices] : unsettled_) join(slices);
  for (std::size_t i = 1; i < ends_ms_.size(); i += 2) ends_ms_[i / 2] = ends_ms_[i];
  ends_ms_.resize(ends_ms_.size() / 2);
  period_ *= 2;
}

void SeriesBuilder::Settle(std::span<const std::string> processes, const Snapshot& whole) {
  Remainder rest(whole);
  std::map<std::size_t, SnapshotBuilder> taken;
  for (const std::string& process : processes) {
    for (const auto& [interval, wanted] : unsettled_[process])
      taken[interval].Add(rest.Take(wanted));
    unsettled_.erase(process);
  }
  taken[ends_ms_.size()].Add(rest.Rest());
  for (auto& [interval, sum] : taken) AddSlice(settled_, interval, sum.Build());
  model::AddTo(origin_, whole.origin());
}

void SeriesBuilder::SettleAll(const Snapshot& whole) {
  std::vector<std::string> processes;
  processes.reserve(unsettled_.size());
  for (const auto& [process, slices] : unsettled_) processes.push_back(process);
  Settle(processes, whole);
}

Snapshot SeriesBuilder::Build(std::chrono::milliseconds time) const {
  SnapshotBuilder series;
  for (const auto& [number, slice] : settled_) {
    const std::int64_t start_ms = number == 0 ? 0 : ends_ms_[number - 1];
    const std::int64_t end_ms = number < ends_ms_.size()
                                    ? ends_ms_[number]
                                    : std::max<std::int64_t>(time.count(), start_ms + 1);
    series.Add(InInterval(slice, {start_ms, end_ms}));
  }
  series.Add(origin_);
  return series.Build();
}

}  // namespace perftrack::query
