// Snapshots of this process.
#include "perftrack/record/registry.hpp"

#include <algorithm>
#include <mutex>
#include <perftrack/dump.hpp>
#include <perftrack/registry.hpp>

#include "perftrack/os/process.hpp"
#include "perftrack/record/calibration.hpp"
#include "perftrack/record/key_index.hpp"
#include "perftrack/record/lock.hpp"
#include "perftrack/record/shard.hpp"
#include "perftrack/record/storage.hpp"
#include "perftrack/record/values.hpp"
#include "perftrack/store/reader.hpp"

namespace perftrack {
namespace {

// Keeps snapshots and resets apart. Recording never takes it.
constinit std::mutex reading;
constinit std::uint32_t forks = 0;

std::shared_ptr<detail::SnapshotData> Read(store::Span span) {
  const std::lock_guard lock(reading);
  const os::Unsanitized unsanitized;
  record::storage::NoteRunning(os::Nanoseconds());
  const auto view = record::storage::View();
  return view ? store::Read(*view, span) : std::make_shared<detail::SnapshotData>();
}

}  // namespace

void record::StartAfterFork() {
  Lock::Forget();
  new (&reading) std::mutex;
  ForgetShards();
  key_index::Forget();
  ForgetCategoryNames();
  storage::Forget();
  ++timing_epoch;
  ++forks;
}

Snapshot TakeSnapshot() {
  const auto data = Read(store::Span::kSinceReset);
  const Snapshot snapshot(data);
  model::ApplyCosts(*data, record::MeasureCosts([&](std::string_view category) {
    const auto& prices = data->origin.prices;
    return !snapshot.records(category, Kind::kEvent).empty() &&
           std::none_of(prices.begin(), prices.end(),
                        [&](const Price& price) { return price.category == category; });
  }));
  return snapshot;
}

void Reset() {
  const std::lock_guard lock(reading);
  if (const auto view = record::storage::View()) store::MoveBaselines(*view);
  record::storage::Restart();
  if (const auto view = record::storage::View()) record::ClearSpans(*view);
  ++record::timing_epoch;
}

void SetCost(CategoryName category, std::chrono::duration<double> per_event) {
  const CostModel checked = CostModel().Set(category, per_event);
  record::storage::SetCost(model::AsRecorded(model::View(category)), checked.prices()[0].lowest_fs);
}

Watch::Watch() : start_(Read(store::Span::kLifetime)), forks_(forks) {}

Snapshot Watch::Growth() const {
  const auto now = Read(store::Span::kLifetime);
  // A forked child starts from zero.
  if (forks_ != forks) return Snapshot(now);
  const Record* before = start_.begin();
  for (Record& record : now->records) {
    if (before != start_.end() && model::Identity(*before) == model::Identity(record)) {
      record.count -= before++->count;
    }
  }
  std::erase_if(now->records, [](const Record& record) { return record.count == 0; });
  return Snapshot(now);
}

std::uint64_t Watch::Count(CategoryName category, std::string_view key) const {
  return Growth().Count(category, key);
}

std::uint64_t Watch::Total(CategoryName category) const { return Growth().Total(category); }

void DumpStats(std::ostream& out) { DumpStats(TakeSnapshot(), out); }

void DumpProfile(std::ostream& out, const ProfileOptions& options) {
  DumpProfile(TakeSnapshot(), out, options);
}

void DumpDistributions(std::ostream& out) { DumpDistributions(TakeSnapshot(), out); }

void DumpVmProfile(std::ostream& out, const VmTables& tables) {
  DumpVmProfile(TakeSnapshot(), out, tables);
}

}  // namespace perftrack
