// From a store's header to who recorded, and to the notices about limits.
#include <fmt/format.h>

#include <algorithm>

#include "perftrack/model/key_text.hpp"
#include "perftrack/store/choice.hpp"
#include "perftrack/store/reading.hpp"

namespace perftrack::store {
namespace {

Process ReadProcess(const View& view, std::uint64_t end_ns) {
  const Header& header = view.header();
  if (header.command_size > sizeof header.command) view.Fail(&header, "the command is too long");
  Process process{std::string(header.host, std::find(header.host, std::end(header.host), '\0'))};
  for (std::string_view rest(header.command, header.command_size); !rest.empty();) {
    const std::string& word = process.command.emplace_back(rest.substr(0, rest.find('\0')));
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  }
  process.wall_ns = end_ns - std::min(Load(header.started_ns), end_ns);
  process.resets = Load(header.resets);
  return process;
}

void NoteLimits(Reading& reading, bool has_other, Origin& origin) {
  const Header& header = reading.view.header();
  const std::uint32_t flags = Load(header.flags);
  auto& notices = reading.notices;
  const std::string no_memory =
      (flags & kSystemRefusedMemory) != 0
          ? "The system refused memory"
          : fmt::format("The limit of {} MiB of memory, which PERFTRACK_MAX_MEMORY raises, was met",
                        header.max_memory >> 20);
  if ((flags & kKeyLimitMet) != 0 && has_other) {
    notices.push_back(
        fmt::format("The limit of {} keys was met, so further keys are counted as {}, unless they "
                    "prove frequent. PERFTRACK_MAX_KEYS raises it.",
                    header.max_keys, model::kOtherKey));
  }
  if ((flags & kSplitLimitMet) != 0) {
    notices.push_back(fmt::format(
        "The split met its limit of {} parts of keys or {} MiB, which PERFTRACK_MAX_KEYS and "
        "PERFTRACK_MAX_MEMORY raise. Further parts are counted as the part {} of their key.",
        header.max_keys, header.max_memory >> 21, model::kOtherKey));
  }
  const bool short_of_memory = (flags & (kSystemRefusedMemory | kMemoryLimitMet)) != 0;
  if (short_of_memory) {
    origin.counts_missing = true;
    notices.push_back(fmt::format(
        "{}, so what needed more is counted as {}. The figures of named keys may be too low.",
        no_memory, model::kOtherKey));
  }
  const char* cause =
      short_of_memory ? "there was no memory left" : "they interrupted perftrack itself";
  if (const std::uint64_t dropped = reading.Take(header.dropped); dropped != 0) {
    origin.counts_missing = true;
    notices.push_back(
        fmt::format("Counts are missing: {} calls were not recorded, because {}.", dropped, cause));
  }
  if (const std::uint64_t untimed = reading.Take(header.untimed); untimed != 0) {
    notices.push_back(fmt::format("{} calls of timers have no time, because {}.", untimed, cause));
  }
  if ((flags & kFileIncomplete) != 0 && !reading.options.end_ticks) {
    origin.counts_missing = true;
    notices.emplace_back(
        "Some counts are missing: a live file could not grow, so its process kept later keys in "
        "memory.");
  }
}

}  // namespace

Origin ReadOrigin(Reading& reading, std::uint64_t end_ns, bool has_other, std::string_view choice) {
  const Header& header = reading.view.header();
  Origin origin{.processes = {ReadProcess(reading.view, end_ns)}};
  NoteLimits(reading, has_other, origin);
  ForEachChosen(choice, [&](std::string_view name, bool, std::uint64_t bit) {
    if ((Load(header.matched) & bit) != 0) return;
    const auto& command = origin.processes[0].command;
    reading.notices.push_back(
        fmt::format("PERFTRACK names the category \"{}\", which {} did not use.", name,
                    command.empty() ? "a process" : command[0]));
  });

  origin.slowest_clock = Load(header.slowest_clock, kAcquire);
  origin.fastest_clock = origin.slowest_clock == 0 ? 0 : Load(header.fastest_clock);
  origin.timer_cost_ns = origin.slowest_clock != 0 && (Load(header.flags) & kRealTicks) != 0
                             ? Load(header.timer_cost_ns)
                             : 0;
  for (const double figure : {origin.slowest_clock, origin.fastest_clock, origin.timer_cost_ns}) {
    if (!(figure >= 0 && figure <= 1e13))
      reading.view.Fail(&header.slowest_clock, "the clock has no sensible rate");
  }
  origin.slowest_clock = std::min(origin.slowest_clock, origin.fastest_clock);
  model::AddTo(origin, {.notices = std::move(reading.notices)});
  return origin;
}

}  // namespace perftrack::store
