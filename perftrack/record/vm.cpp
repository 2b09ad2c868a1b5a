// Sampling an interpreter's steps. They are taken in periods of `rate`, and one random step of each
// stands for the period. So every step is as likely as any other, and the total is off by less than
// one period for each thread.
#include <fmt/format.h>

#include <perftrack/error.hpp>
#include <perftrack/note.hpp>

#include "perftrack/model/vm_categories.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/record/last_error.hpp"
#include "perftrack/record/settings.hpp"
#include "perftrack/record/shard.hpp"
#include "perftrack/record/storage.hpp"

namespace perftrack {
namespace {

constinit std::atomic<std::uint64_t> chosen_rate = 0;  // 0 leaves it to the environment.
constinit std::atomic<std::uint32_t> rate_generation = 1;

// Picks the step to sample in the next period, and returns how many come before it.
std::uint64_t DrawPeriod(record::Shard& shard) {
  const std::uint64_t before = record::Shard::Draw(shard.random, shard.vm.rate);
  shard.vm.steps_after = shard.vm.rate - 1 - before;
  return before;
}

template <class... Key>
void AddSteps(perftrack_module* module, std::uint64_t steps, std::string_view category,
              const perftrack_piece& first, const Key&... rest) {
  if (perftrack_has_bytes(&first) != 0 && first.word == 0) return;
  const perftrack_piece pieces[] = {
      {category.data(), category.size(), PERFTRACK_PIECE_TEXT_}, first, rest...};
  void* target = perftrack_resolve(module, PERFTRACK_EVENT_, pieces, std::size(pieces));
  if (target != nullptr) perftrack_add_events(target, steps);
}

}  // namespace
}  // namespace perftrack

using namespace perftrack;

int perftrack_set_vm_rate(int64_t rate) noexcept {
  return record::StatusOf([&] {
    if (rate < 1 || rate > INT32_MAX) {
      throw Error(fmt::format("the VM rate is {}, but must be from 1 to {}", rate, INT32_MAX));
    }
    chosen_rate = static_cast<std::uint64_t>(rate);
    ++rate_generation;
    record::RestartVmCountdowns();
  });
}

uint64_t perftrack_draw_vm_step() noexcept {
  const record::Entry entry;
  if (entry.shard() == nullptr) return 0;
  record::Shard& shard = *entry.shard();
  const auto skip = [&](uint64_t steps) {
    store::Store(shard.thread.vm_countdown, static_cast<int64_t>(steps));
  };
  if (const uint32_t generation = rate_generation; shard.vm.generation != generation) {
    shard.vm.generation = generation;
    shard.vm.rate = chosen_rate != 0 ? chosen_rate.load() : record::GetSettings().vm_rate;
    if (const uint64_t before = DrawPeriod(shard); before != 0) {
      skip(before - 1);
      return 0;
    }
  } else if (const int64_t left = store::Load(shard.thread.vm_countdown); left > 0) {
    // The step was counted down elsewhere, before this thread took the shard over.
    skip(static_cast<uint64_t>(left - 1));
    return 0;
  }
  const uint64_t rest_of_period = shard.vm.steps_after;
  skip(rest_of_period + DrawPeriod(shard));
  return IsTracking() ? shard.vm.rate : 0;
}

void perftrack_add_vm_steps(perftrack_module* module, uint64_t steps,
                            const perftrack_piece* place) noexcept {
  AddSteps(module, steps, model::kVmInstructions, place[0]);
  AddSteps(module, steps, model::kVmFunctions, place[1]);
  AddSteps(module, steps, model::kVmLines, place[2], detail::Bytes(":"), place[3]);
  // So that the file of a killed process still gives steps per second.
  record::storage::NoteRunning(os::Nanoseconds(CLOCK_MONOTONIC_COARSE));
}
