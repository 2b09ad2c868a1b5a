#include "perftrack/record/readings.hpp"

#include <algorithm>
#include <mutex>

#include "perftrack/os/process.hpp"
#include "perftrack/record/calibration.hpp"
#include "perftrack/record/key_index.hpp"
#include "perftrack/record/lock.hpp"
#include "perftrack/record/registry.hpp"
#include "perftrack/record/shard.hpp"
#include "perftrack/record/storage.hpp"
#include "perftrack/record/values.hpp"
#include "perftrack/store/reader.hpp"

namespace perftrack::record {
namespace {

// Keeps snapshots and resets apart. Recording never takes it.
constinit std::mutex reading;
constinit std::uint32_t forks = 0;

std::shared_ptr<detail::SnapshotData> Read(store::Span span) {
  const std::lock_guard lock(reading);
  const os::Unsanitized unsanitized;
  storage::NoteRunning(os::Nanoseconds());
  const auto view = storage::View();
  return view ? store::Read(*view, span) : std::make_shared<detail::SnapshotData>();
}

}  // namespace

void StartAfterFork() {
  Lock::Forget();
  new (&reading) std::mutex;
  ForgetShards();
  key_index::Forget();
  ForgetCategoryNames();
  storage::Forget();
  ++timing_epoch;
  ++forks;
}

std::shared_ptr<detail::SnapshotData> TakeSnapshot() {
  auto data = Read(store::Span::kSinceReset);
  const Snapshot snapshot(data);
  model::ApplyCosts(*data, MeasureCosts([&](std::string_view category) {
    const auto& prices = data->origin.prices;
    return !snapshot.records(category, Kind::kEvent).empty() &&
           std::none_of(prices.begin(), prices.end(),
                        [&](const Price& price) { return price.category == category; });
  }));
  return data;
}

void Reset() {
  const std::lock_guard lock(reading);
  if (const auto view = storage::View()) store::MoveBaselines(*view);
  storage::Restart();
  if (const auto view = storage::View()) ClearSpans(*view);
  ++timing_epoch;
}

void SetCost(std::string_view category, std::uint64_t femtoseconds) {
  storage::SetCost(model::AsRecorded(category), femtoseconds);
}

struct Growth::Start {
  Snapshot counts{Read(store::Span::kLifetime)};
  std::uint32_t forks_then = forks;
};

Growth::Growth() : start_(std::make_shared<Start>()) {}

std::uint64_t Growth::Count(std::string_view category, std::optional<std::string_view> key) const {
  const auto now = Read(store::Span::kLifetime);
  // A forked child starts from zero.
  if (start_->forks_then == forks) {
    const Record* before = start_->counts.begin();
    for (Record& record : now->records) {
      if (before != start_->counts.end() && model::Identity(*before) == model::Identity(record)) {
        record.count -= before++->count;
      }
    }
    std::erase_if(now->records, [](const Record& record) { return record.count == 0; });
  }
  const Snapshot growth(now);
  return key ? growth.Count(category, *key) : growth.Total(category);
}

}  // namespace perftrack::record
