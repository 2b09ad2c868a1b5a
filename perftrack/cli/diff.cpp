#include <array>
#include <perftrack/tools/gate.hpp>

#include "perftrack/cli/options.hpp"

namespace perftrack::cli {
namespace {

struct Settings {
  LoadOptions load;
  Destination destination;
  Presentation presentation;
  std::optional<Gate> gate;
};

int Compare(const Settings& settings, const Words& inputs) {
  if (inputs[0] == "-" && inputs[1] == "-") throw Error("only one of OLD and NEW can be stdin");
  const std::array sides{ReadInputs({inputs[0]}, settings.load),
                         ReadInputs({inputs[1]}, settings.load)};
  settings.presentation.SayMisses(sides);
  // A gate passes if NEW is a build that records nothing, which should not go unnoticed.
  if (sides[0].empty() != sides[1].empty()) {
    Say(sides[0].empty() ? "OLD holds no records" : "NEW holds no records");
  }
  const Snapshot before = settings.presentation.Prepare(sides[0]);
  const Snapshot after = settings.presentation.Prepare(sides[1]);
  settings.destination.Write([&](std::ostream& out) {
    WriteDiff(before, after, out, settings.destination.Suit(settings.presentation.options()));
  });
  if (!settings.gate) return 0;
  const std::vector<Breach> breaches = settings.gate->Check(before, after);
  for (const Breach& breach : breaches) Say("--fail-above tripped: " + breach.Describe());
  return breaches.empty() ? 0 : kExitTripped;
}

}  // namespace

Command DiffCommand() {
  const auto settings = std::make_shared<Settings>();
  const Option gate{"fail-above", "PERCENT",
                    "Exit with 1 if the count of a category rises by more, or from zero",
                    [settings](const std::string& percent) { settings->gate.emplace(percent); }};
  return {
      .name = "diff",
      .summary = "Compare two runs, and fail if counts rose",
      .description =
          "Ranks the keys that changed by estimated or measured time, then by count, and marks "
          "new and vanished ones. --category and --match narrow --fail-above too. Decreases "
          "and the sampled vm.* categories never trip it.",
      .operands = {"OLD NEW", 2, 2},
      .options = Join({{gate, OutputOption("Write the comparison to FILE", settings->destination)},
                       InputOptions(settings->load),
                       settings->presentation.DeclareForDiff()}),
      .examples = {"perftrack diff --fail-above 5 main.json branch.json",
                   "perftrack diff --format markdown --category Exceptions before/ after/"},
      .run = [settings](const Words& inputs) { return Compare(*settings, inputs); }};
}

}  // namespace perftrack::cli
