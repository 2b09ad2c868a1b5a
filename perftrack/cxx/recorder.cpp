// The C++ functions that call on the recorder, and turn its failures into exceptions.
#include <atomic>
#include <perftrack/perftrack.hpp>

#include "perftrack/cxx/live_file.hpp"
#include "perftrack/record/private_api.hpp"

namespace perftrack {
namespace {

// Never freed, since a thread may still be reading one that has been replaced.
struct UserClock {
  std::function<std::uint64_t()> read;
  const UserClock* earlier = nullptr;  // The chain keeps leak checkers quiet.
};

constinit std::atomic<const UserClock*> newest_clock = nullptr;

std::uint64_t ReadUserClock(void* clock) {
  try {
    return static_cast<const UserClock*>(clock)->read();
  } catch (...) {
    return 0;
  }
}

}  // namespace

void detail::ThrowLastError() { Fail(perftrack_last_error()); }

Snapshot TakeSnapshot() {
  record::SharedData data;
  detail::CheckStatus(perftrack_private_take_snapshot(&data));
  return Snapshot(std::move(data));
}

Snapshot TakeAndReset() {
  record::SharedData data;
  detail::CheckStatus(perftrack_private_take_and_reset(&data));
  return Snapshot(std::move(data));
}

void DumpProfile(std::ostream& out, const ProfileOptions& options) {
  DumpProfile(TakeSnapshot(), out, options);
}

void DumpDistributions(std::ostream& out) { DumpDistributions(TakeSnapshot(), out); }

void DumpVmProfile(std::ostream& out, const VmTables& tables) {
  DumpVmProfile(TakeSnapshot(), out, tables);
}

CostModel CostModel::Measured() {
  std::shared_ptr<const CostModel> costs;
  detail::CheckStatus(perftrack_private_measure_costs(&costs));
  return *costs;
}

void SetClock(std::function<std::uint64_t()> read, double ticks_per_second) {
  if (!read) return detail::CheckStatus(perftrack_private_set_clock(nullptr, nullptr, 0));
  auto clock = std::make_unique<UserClock>(UserClock{std::move(read)});
  detail::CheckStatus(perftrack_private_set_clock(ReadUserClock, clock.get(), ticks_per_second));
  UserClock* kept = clock.release();
  kept->earlier = newest_clock.exchange(kept);
}

bool detail::IsLiveFile(std::string_view first_bytes) {
  return perftrack_private_is_live_file(first_bytes);
}

Snapshot detail::ReadLiveFile(std::span<const std::string_view> chunks, bool running) {
  record::SharedData data;
  CheckStatus(perftrack_private_read_live_file(chunks, running, &data));
  return Snapshot(std::move(data));
}

}  // namespace perftrack
