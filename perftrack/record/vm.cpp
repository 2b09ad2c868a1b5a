// Sampling an interpreter's steps. They are taken in periods of `rate`, and one random step of each
// stands for the period. So every step is as likely as any other, and the total is off by less than
// one period for each thread.
#include <fmt/format.h>
#include <perftrack/functions.h>

#include <perftrack/error.hpp>

#include "perftrack/model/key_text.hpp"
#include "perftrack/model/vm_categories.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/record/last_error.hpp"
#include "perftrack/record/settings.hpp"
#include "perftrack/record/storage.hpp"
#include "perftrack/record/threads.hpp"

namespace perftrack {
namespace {

constinit std::atomic<std::uint64_t> chosen_rate = 0;  // 0 leaves it to the environment.
constinit std::atomic<std::uint32_t> rate_generation = 1;

// Picks the step to sample in the next period, and returns how many come before it.
std::uint64_t DrawPeriod(record::Shard& shard) {
  const std::uint64_t before = record::Draw(shard.random, shard.vm.rate);
  shard.vm.steps_after = shard.vm.rate - 1 - before;
  return before;
}

template <class... Key>
void AddSteps(perftrack_site* site, perftrack_piece steps, std::string_view category,
              const perftrack_piece& first, const Key&... rest) {
  if ((first.shape >= 0 || model::IsString(first)) && model::BytesOf(first).empty()) return;
  const perftrack_piece pieces[] = {perftrack_pointer(category.data(), PERFTRACK_STRING_), first,
                                    rest...};
  perftrack_add_amount(perftrack_v1_find(site, pieces, std::size(pieces), 0), PERFTRACK_EVENT_,
                       steps);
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
    for (record::Shard* shard = record::FirstShard(); shard != nullptr; shard = shard->Next()) {
      store::Store(shard->thread.shared.vm_countdown, 0);
    }
  });
}

uint64_t perftrack_v1_draw_vm_step() noexcept {
  if (record::OwnShard() == nullptr) return 0;
  record::Shard& shard = record::Shard::Current();
  const auto skip = [&](uint64_t steps) {
    store::Store(shard.thread.shared.vm_countdown, static_cast<int64_t>(steps));
  };
  if (const uint32_t generation = rate_generation; shard.vm.generation != generation) {
    shard.vm.generation = generation;
    shard.vm.rate = chosen_rate != 0 ? chosen_rate.load() : record::GetSettings().vm_rate;
    if (const uint64_t before = DrawPeriod(shard); before != 0) {
      skip(before - 1);
      return 0;
    }
  } else if (const int64_t left = store::Load(shard.thread.shared.vm_countdown); left > 0) {
    // The step was counted down elsewhere, before this thread took the shard over.
    skip(static_cast<uint64_t>(left - 1));
    return 0;
  }
  const uint64_t rest_of_period = shard.vm.steps_after;
  skip(rest_of_period + DrawPeriod(shard));
  return shard.vm.rate;
}

void perftrack_v1_add_vm_steps(perftrack_site* site, perftrack_piece steps,
                               const perftrack_piece* where) noexcept {
  AddSteps(site, steps, model::kVmInstructions, where[0]);
  AddSteps(site, steps, model::kVmFunctions, where[1]);
  AddSteps(site, steps, model::kVmLines, where[2], perftrack_word(':', PERFTRACK_BYTE_), where[3]);
  // So that the file of a killed process still gives steps per second.
  record::storage::NoteRunning(os::Nanoseconds(CLOCK_MONOTONIC_COARSE));
}
