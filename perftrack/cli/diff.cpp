#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <perftrack/tools/gate.hpp>

#include "perftrack/cli/presentation.hpp"
#include "perftrack/os/file.hpp"

namespace perftrack::cli {
namespace {

struct Settings {
  LoadOptions load;
  Destination destination;
  Presentation presentation;
  std::optional<std::string> limit;
  GateOptions gate;
  bool gate_tuned = false;
};

// The doubts, and the largest breaches.
void Explain(Verdict verdict, std::size_t most) {
  std::vector<Breach>& breaches = verdict.breaches;
  const std::size_t shown = most == 0 ? breaches.size() : std::min(most, breaches.size());
  const auto rank = [](const Breach& breach) {
    return std::make_tuple(breach.key.has_value(),
                           static_cast<double>(breach.before) - static_cast<double>(breach.after),
                           std::cref(breach.category), std::cref(breach.key));
  };
  std::partial_sort(breaches.begin(), breaches.begin() + static_cast<std::ptrdiff_t>(shown),
                    breaches.end(),
                    [&](const Breach& a, const Breach& b) { return rank(a) < rank(b); });
  for (const Breach& breach : std::span(breaches).first(shown)) {
    Say("--fail-above tripped: " + breach.Describe());
  }
  if (shown < breaches.size()) {
    Say(fmt::format("--fail-above tripped on {} more; --top 0 lists all", breaches.size() - shown));
  }
  for (const std::string& doubt : verdict.doubts) Say("--fail-above cannot judge: " + doubt);
}

int Compare(const Settings& settings, const Words& inputs) {
  if (inputs[0] == "-" && inputs[1] == "-") throw Error("only one of OLD and NEW can be stdin");
  if (settings.gate_tuned && !settings.limit)
    throw Error("--on and --min-change need --fail-above");
  const Presentation& presentation = settings.presentation;
  const auto read = [&](const std::string& input) {
    const Snapshot snapshot = ReadInputs({input}, settings.load);
    try {
      Snapshot prepared = presentation.Prepare(snapshot);
      // An error that only one side causes must name it.
      if (!presentation.options().by.empty()) SplitBy(prepared, presentation.options().by);
      return prepared;
    } catch (const Error& error) {
      throw Error(os::AboutFile(input, error.what()));
    }
  };
  const std::array sides{read(inputs[0]), read(inputs[1])};
  if (sides[0].empty() && !sides[1].empty()) Say("OLD holds no records");
  if (!settings.limit) {
    presentation.SayMisses(sides);
    if (sides[1].empty() && !sides[0].empty()) Say("NEW holds no records");
  }
  settings.destination.Write([&](std::ostream& out) {
    WriteDiff(presentation.filter().Apply(sides[0]), presentation.filter().Apply(sides[1]), out,
              settings.destination.Suit(presentation.options()));
  });
  if (!settings.limit) return 0;

  GateOptions options = settings.gate;
  options.filter = presentation.filter();
  Verdict verdict = Gate(*settings.limit, options).Judge(sides[0], sides[1]);
  const int status = verdict.status();
  Explain(std::move(verdict), presentation.options().top.value_or(20));
  return status;
}

Options DeclareGate(Settings& settings) {
  return {{"fail-above", "PERCENT",
           "Exit with 1 if a key or a category's total rises by more, and with 2 if the "
           "comparison proves nothing",
           [&settings](const std::string& percent) {
             const Gate refuses_a_bad_one(percent);
             settings.limit = percent;
           }},
          Choice("on", "FIGURE",
                 "What --fail-above checks; repeat it for several (default count and sum)",
                 kFigures, FigureName,
                 [&settings](Figure figure) {
                   settings.gate.on.push_back(figure);
                   settings.gate_tuned = true;
                 }),
          {"min-change", "N", "Let a rise of less than N pass; times are in nanoseconds",
           [&settings](const std::string& word) {
             settings.gate.min_change = ParseCount(word);
             settings.gate_tuned = true;
           }}};
}

}  // namespace

Command DiffCommand() {
  const auto settings = std::make_shared<Settings>();
  return {
      .name = "diff",
      .summary = "Compare two runs, and fail if figures rose",
      .description =
          "Shows what changed: the counts of events, the sums and percentiles of values, and the "
          "times of scopes. --category and --match narrow --fail-above too. Decreases and the "
          "sampled vm.* categories never trip it. A comparison proves nothing if NEW recorded "
          "nothing, lacks counts or ended worse than OLD, or if a filter matches nothing.",
      .operands = {"OLD NEW", 2, 2},
      .options = Join({DeclareGate(*settings),
                       {OutputOption("Write the comparison to FILE", settings->destination)},
                       InputOptions(settings->load),
                       settings->presentation.DeclareForDiff()}),
      .examples = {"perftrack diff --fail-above 5 main.json branch.json",
                   "perftrack diff --format markdown --category Exceptions before/ after/"},
      .run = [settings](const Words& inputs) {
        settings->presentation.NameInputs(inputs);
        return Compare(*settings, inputs);
      }};
}

}  // namespace perftrack::cli
