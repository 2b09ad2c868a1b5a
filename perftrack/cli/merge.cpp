#include "perftrack/cli/options.hpp"
#include "perftrack/os/file.hpp"

namespace perftrack::cli {
namespace {

void WarnOfFeedback(const Destination& destination, const Words& inputs) {
  const auto folder = std::filesystem::path(destination.file).parent_path() / ".";
  for (const std::string& input : inputs) {
    if (std::error_code ignored; destination.is_file() && equivalent(folder, input, ignored)) {
      return Say(
          os::AboutFile(input, "now holds its own sum too, so reading it again would count twice"));
    }
  }
}

}  // namespace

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
            WarnOfFeedback(settings->destination, inputs);
            return 0;
          }};
}

}  // namespace perftrack::cli
