// What the splits and a series cost the program.
#include <map>

#include "tests/benchmarks/harness.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::bench {
namespace {

const std::map<std::string, std::string> kRuns{
    {"none", "-- split_work string"},
    {"thread", "--by thread -- split_work string"},
    {"process", "--by process -- split_work string"},
    {"every", "--every 100ms -- split_work string"},
    {"scope", "--by scope -- split_work constant"},
    {"scope-string", "--by scope -- split_work string"},
    {"stack", "--by stack -- split_work few"},
    {"backtrace", "-- split_work backtrace"},
};

// They take turns, since 2% is less than the machine drifts.
std::map<std::string, double> BestTimes() {
  std::map<std::string, double> best;
  for (int round = 0; round < 5; ++round) {
    for (const auto& [name, arguments] : kRuns) {
      const test::Outcome run = test::Shell("perftrack run " + arguments);
      Require(run.status == 0);
      const double ns = run.status == 0 ? std::stod(run.out) : 0;
      best[name] = round == 0 ? ns : std::min(best[name], ns);
    }
  }
  return best;
}

const Registration kSplitRuns([] {
  for (const auto& run : kRuns) {
    AddFigure("split/" + run.first, [name = run.first] {
      static const std::map<std::string, double> best = BestTimes();
      return best.at(name);
    });
  }
});

}  // namespace
}  // namespace perftrack::bench
