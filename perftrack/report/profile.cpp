// The layout of Nemerle's profiling macros, and a table like it for sampled scopes.
#include <algorithm>
#include <array>
#include <cmath>

#include "perftrack/model/key_text.hpp"
#include "perftrack/model/totals.hpp"
#include "perftrack/report/sections.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack {
namespace report {
namespace {

using Rows = std::vector<const Record*>;

template <class Time>
Rows ByFallingTime(const Snapshot& snapshot, Kind kind, Time time) {
  Rows rows = Pick(snapshot, [kind](const Record& record) { return record.kind == kind; });
  std::stable_sort(rows.begin(), rows.end(), [&](const Record* a, const Record* b) {
    return std::tuple(time(*b), a->key) < std::tuple(time(*a), b->key);
  });
  return rows;
}

// The cells of each row, and the width of each column.
template <std::size_t kColumns>
struct Grid {
  std::array<std::size_t, kColumns> widths;
  std::vector<std::array<std::string, kColumns>> rows{};

  void Add(std::array<std::string, kColumns> cells) {
    for (std::size_t i = 0; i < kColumns; ++i) widths[i] = std::max(widths[i], cells[i].size());
    rows.push_back(std::move(cells));
  }
};

// After a reset, a scope may have time from calls that began before it.
std::uint64_t OuterCalls(const Record& scope) {
  return std::max(scope.count - std::min(scope.count, scope.measures->recursive),
                  scope.measures->values.count());
}

std::string PerCall(double total, std::uint64_t calls) {
  return calls == 0 ? "-" : fmt::format("{:.2f}", total / static_cast<double>(calls));
}

void WriteTimers(const Snapshot& snapshot, text::Output& out, double divisor) {
  // Ticks of different clocks do not add up, so those totals are given in the fastest one's.
  const Origin& origin = snapshot.origin();
  const auto cycles = [&](const Record& timer) {
    const bool one_clock = origin.slowest_clock == origin.fastest_clock;
    return one_clock
               ? static_cast<double>(timer.measures->cycles)
               : static_cast<double>(model::TotalNanoseconds(timer)) * origin.fastest_clock / 1e9;
  };
  const Rows timers = ByFallingTime(snapshot, Kind::kTimer, cycles);
  if (timers.empty()) return;

  Grid<5> grid{{8, 8, 7, 9, 8}};
  for (const Record* timer : timers) {
    const double total = cycles(*timer) / divisor;
    grid.Add({fmt::format("{:.0f}", total), fmt::to_string(timer->count),
              fmt::to_string(timer->measures->recursive),
              PerCall(total, std::max(timer->count, OuterCalls(*timer))),
              PerCall(total, OuterCalls(*timer))});
  }
  const auto write = [&](std::string_view share, const auto& cells, std::string_view name) {
    const auto& width = grid.widths;
    out.Print("{:>8} {:>{}} {:>{}}-{:<{}} {:>{}}({:<{}}) {}\n", share, cells[0], width[0], cells[1],
              width[1], cells[2], width[2], cells[3], width[3], cells[4], width[4], name);
  };
  write("%total", std::array{"cycles", "calls", "recurs.", "cyc/call", "w/o rec"}, "function name");
  const RowNames names(timers);
  // The totals that add up under "(other)" may overlap, so that row is no measure for the rest.
  const auto named = std::find_if(timers.begin(), timers.end(), [](const Record* timer) {
    return timer->key != model::kOtherKey;
  });
  const double longest = cycles(named == timers.end() ? *timers[0] : **named);
  for (std::size_t i = 0; i < timers.size(); ++i) {
    const double share = text::Percent(cycles(*timers[i]), longest);
    write(fmt::format("{:.2f}%", share), grid.rows[i], names(*timers[i]) + OpenMark(*timers[i]));
  }
  WriteTimerCost(snapshot, out);
}

void WriteSampled(const Rows& scopes, text::Output& out) {
  Grid<6> grid{{8, 8, 8, 8, 8, 9}};
  grid.Add({"total", "self", "margin", "calls", "recurs.", "time/call"});
  for (const Record* scope : scopes) {
    const Measures& measures = *scope->measures;
    const auto total = static_cast<double>(measures.estimate_ns);
    const auto calls = static_cast<double>(OuterCalls(*scope));
    // With neither an estimate nor a margin, the scope was only counted.
    const bool observed = total != 0 || measures.variance != 0;
    const auto estimate = [&](double ns) { return observed ? "~" + text::Duration(ns) : "-"; };
    grid.Add({estimate(total), estimate(static_cast<double>(measures.self_ns)),
              observed ? Margin(total, static_cast<double>(measures.variance)) : "-",
              fmt::to_string(scope->count), fmt::to_string(measures.recursive),
              calls == 0 ? "-" : estimate(total / calls)});
  }
  const RowNames names(scopes);
  for (std::size_t row = 0; row < grid.rows.size(); ++row) {
    for (std::size_t i = 0; i < grid.widths.size(); ++i) {
      out.Print("{:>{}} ", grid.rows[row][i], grid.widths[i]);
    }
    out.Print("{}\n",
              row == 0 ? "sampled scope" : names(*scopes[row - 1]) + OpenMark(*scopes[row - 1]));
  }
}

}  // namespace

void WriteProfile(const Snapshot& snapshot, text::Output& out, const ProfileOptions& options) {
  if (!(options.divisor > 0) || std::isinf(options.divisor)) {
    throw Error(fmt::format("the divisor is {}, but must be above 0", options.divisor));
  }
  WriteTimers(snapshot, out, options.divisor);
  const Rows sampled = ByFallingTime(
      snapshot, Kind::kSampled, [](const Record& scope) { return scope.measures->estimate_ns; });
  if (sampled.empty()) return;
  if (std::any_of(snapshot.begin(), snapshot.end(),
                  [](const Record& record) { return record.kind == Kind::kTimer; })) {
    out.Write('\n');
  }
  WriteSampled(sampled, out);
}

}  // namespace report

void DumpProfile(const Snapshot& snapshot, std::ostream& out, const ProfileOptions& options) {
  report::Dump(snapshot, out, [&](const Snapshot& summed, text::Output& text) {
    report::WriteProfile(summed, text, options);
  });
}

}  // namespace perftrack
