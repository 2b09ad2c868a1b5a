#include "perftrack/cli/options.hpp"

namespace perftrack::cli {

Command MergeCommand() {
  struct Settings {
    LoadOptions load;
    Destination destination;
  };
  const auto settings = std::make_shared<Settings>();
  return {.name = "merge",
          .summary = "Add up many files into one snapshot",
          .description =
              "Reads the inputs in parallel, and writes their sum as one JSON snapshot. The output "
              "may be one of the inputs; it is replaced only if all goes well.",
          .operands = {"[INPUT]...", 0, SIZE_MAX},
          .options = Join({{OutputOption("Write the snapshot to FILE", settings->destination)},
                           InputOptions(settings->load)}),
          .examples = {"perftrack merge -o all.json counts/",
                       "perftrack merge -o total.json total.json today.json"},
          .run = [settings](const Words& inputs) {
            const Snapshot sum = ReadInputs(inputs, settings->load);
            for (const std::string& miss : Filter().Misses({&sum, 1})) Say(miss);
            settings->destination.Write([&](std::ostream& out) { Save(sum, out); });
            return 0;
          }};
}

}  // namespace perftrack::cli
