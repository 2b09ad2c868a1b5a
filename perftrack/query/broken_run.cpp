#include "perftrack/query/broken_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <map>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/text/escape.hpp"

namespace perftrack::query {
namespace {

// How the runs ended, summed over all commands, since the two sides often run from different paths.
struct Endings {
  explicit Endings(const Origin& origin) {
    for (const Process& process : origin.processes) {
      for (const Ending& ending : process.endings) {
        model::AddTo(all, ending.runs);
        if (ending.signal == 0 && ending.status == 0) continue;
        model::AddTo(failures[{ending.signal, ending.status}], ending.runs);
      }
    }
  }

  double ShareOf(std::uint64_t runs) const {
    return runs == 0 ? 0 : static_cast<double>(runs) / static_cast<double>(all);
  }

  std::uint64_t all = 0;
  std::map<std::pair<int, int>, std::uint64_t> failures;  // Runs, by signal and status.
};

}  // namespace

std::vector<std::string> SignsOfBrokenRun(const Snapshot& before, const Snapshot& after) {
  std::vector<std::string> signs;
  const Origin& origin = after.origin();
  Endings old(before.origin());
  const Endings now(origin);
  for (const auto& [how, runs] : now.failures) {
    const std::uint64_t old_runs = old.failures[how];
    if (now.ShareOf(runs) <= old.ShareOf(old_runs)) continue;
    const auto [signal, status] = how;
    signs.push_back(fmt::format(
        "NEW {}{}, and OLD {}",
        signal != 0 ? fmt::format("was killed by signal {} ({})", signal, strsignal(signal))
                    : fmt::format("exited with status {}", status),
        now.all > 1 ? fmt::format(" in {} of {} runs", runs, now.all) : "",
        old.all == 0    ? "does not say how it ended"
        : old_runs == 0 ? "did not end so"
                        : fmt::format("in {} of {}", old_runs, old.all)));
  }
  if (origin.counts_missing) {
    signs.push_back(
        text::Escape(fmt::format("NEW lacks counts. {}", fmt::join(origin.notices, " "))));
  }
  if (after.empty() && !origin.could_record) signs.emplace_back("NEW recorded nothing");
  return signs;
}

}  // namespace perftrack::query
