#include <perftrack/tools/top.hpp>

#include "perftrack/cli/options.hpp"

namespace perftrack::cli {

Command TopCommand() {
  struct Settings {
    TopOptions top;
    Selection selection;
  };
  const auto settings = std::make_shared<Settings>();
  return {
      .name = "top",
      .summary = "Watch the totals and rates of running programs",
      .description =
          "Shows what the programs that run with PERFTRACK_OUT=DIR are recording. Press c, r, "
          "t or n to sort by count, rate, time or name, / to filter the keys, and q to quit. "
          "Without a terminal, it prints a report for each interval.",
      .operands = {"DIR", 1, 1},
      .options = Join({{Time("interval", "Time between readings", settings->top.interval,
                             std::chrono::milliseconds(10))},
                       settings->selection.Declare()}),
      .examples = {"perftrack top counts", "perftrack top --interval 200ms --category GC counts"},
      .run = [settings](const Words& operands) {
        settings->top.filter = settings->selection.filter();
        return Top(operands.front(), settings->top);
      }};
}

}  // namespace perftrack::cli
