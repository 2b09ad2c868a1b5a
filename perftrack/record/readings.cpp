#include "perftrack/record/readings.hpp"

#include <algorithm>
#include <mutex>

#include "perftrack/model/key_text.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/record/calibration.hpp"
#include "perftrack/record/lock.hpp"
#include "perftrack/record/observer.hpp"
#include "perftrack/record/storage.hpp"
#include "perftrack/record/threads.hpp"
#include "perftrack/store/counts.hpp"
#include "perftrack/store/reader.hpp"

namespace perftrack::record {
namespace {

using store::Load;
using store::Store;

constinit std::mutex reading_mutex;
constinit std::uint32_t forks = 0;

// Keeps snapshots and resets apart. Recording never takes it. Signals wait, since a handler may
// call exit, which takes a snapshot.
struct ReadingLock {
  os::SignalsBlocked blocked;
  std::lock_guard<std::mutex> held{reading_mutex};
  os::Unsanitized unsanitized;
};

// The lock keeps new modules out, so the view has the name of every key's module. Otherwise an
// interval could report a key under the module "(other)", and the reset would make that final.
store::View ViewWithAllModules() {
  const Lock lock;
  return storage::View();
}

std::shared_ptr<detail::SnapshotData> ReadStore(store::ReadOptions options) {
  // The program's own clock may do anything, so it is read under no lock.
  const bool has_timers = Load(storage::Header().ticks_per_second) != 0;
  const Clock clock = has_timers ? Clock::Current() : Clock();
  options.end_ticks = has_timers && !clock.is_real() ? clock.Read() : 0;

  const ReadingLock lock;
  observer::CatchUp();
  ReadThreadNames();
  if (has_timers && clock.is_real()) options.end_ticks = clock.Read();
  options.end_ns = os::Nanoseconds();
  storage::NoteRunning(options.end_ns);
  store::Header& header = storage::Header();
  if (options.reset) Store(header.resets, ++storage::resets, std::memory_order_seq_cst);

  auto data = std::make_shared<detail::SnapshotData>();
  if (storage::IsOpen()) {
    data = store::Read(options.reset ? ViewWithAllModules() : storage::View(), options);
  } else if (Load(header.dropped.count) != 0) {
    data->origin.counts_missing = true;
    data->origin.notices.emplace_back(
        "Counts are missing: the system refused memory, so nothing was recorded.");
  }
  if (options.reset) {
    Store(header.started_ns, options.end_ns);
    std::atomic_ref(header.flags) &=
        ~std::uint32_t{store::kScopesOverlapped | store::kDoubtfulRecursion |
                       store::kMemoryLimitMet | store::kSystemRefusedMemory};
    // A clock that has been replaced has no part in what follows.
    const double rate = Load(header.clock_epoch) == clock_epoch ? clock.rate() : 0;
    Store(header.fastest_clock, rate);
    Store(header.slowest_clock, rate);
  }
  return data;
}

}  // namespace

void ForgetReadings() {
  new (&reading_mutex) std::mutex;
  ++forks;
}

std::shared_ptr<detail::SnapshotData> TakeSnapshot() {
  auto data = ReadStore({});
  AddTypicalCosts(*data);
  return data;
}

std::shared_ptr<detail::SnapshotData> TakeAndReset() {
  auto data = ReadStore({.reset = true});
  AddTypicalCosts(*data);
  return data;
}

void Reset() { ReadStore({.reset = true, .discard = true}); }

void SetCost(std::string_view category, std::uint64_t femtoseconds) {
  storage::SetCost(model::AsRecorded(category), femtoseconds);
}

// Items never move, so a word's address stands for it.
struct Growth::Start {
  std::vector<std::pair<const std::uint64_t*, std::uint64_t>> words;
  std::uint32_t forks_then = forks;
};

Growth::Growth() {
  auto start = std::make_shared<Start>();
  start_ = start;
  if (!storage::IsOpen()) return;
  const os::Unsanitized unsanitized;
  store::ForEachCount(
      storage::View(), [](const store::Name&) { return true; },
      [&](unsigned, const std::uint64_t& word, int) {
        if (const std::uint64_t count = Load(word); count != 0)
          start->words.emplace_back(&word, count);
      });
  std::sort(start->words.begin(), start->words.end());
}

std::uint64_t Growth::Count(std::string_view category, std::optional<std::string_view> key) const {
  if (!storage::IsOpen()) return 0;
  const os::Unsanitized unsanitized;
  const std::string wanted_category = model::AsRecorded(category);
  const std::string wanted_key = model::AsRecorded(key.value_or(""));
  // A forked child starts from zero.
  const auto& words = start_->words;
  const auto known = start_->forks_then == forks ? words.end() : words.begin();
  Int128 by_kind[std::size(kKinds)] = {};
  store::ForEachCount(
      storage::View(),
      [&](const store::Name& name) {
        const std::string_view bare =
            name.label.function ? name.key.substr(0, name.key.find('\0')) : name.key;
        return (!key || text::SameText(bare, wanted_key)) &&
               text::SameText(name.category, wanted_category);
      },
      [&](unsigned kind, const std::uint64_t& word, int shift) {
        const auto before =
            std::lower_bound(words.begin(), known, std::pair(&word, std::uint64_t{0}));
        by_kind[kind] +=
            Int128{Load(word) - (before != known && before->first == &word ? before->second : 0)}
            << shift;
      });
  // Kinds never mix: the first that has grown is the one that is meant.
  for (const Int128 growth : by_kind) {
    if (growth != 0) return static_cast<std::uint64_t>(std::min<Int128>(growth, UINT64_MAX));
  }
  return 0;
}

}  // namespace perftrack::record
