#include "perftrack/cli/presentation.hpp"

namespace perftrack::cli {

Command ReportCommand() {
  struct Settings {
    LoadOptions load;
    Destination destination;
    Presentation presentation;
  };
  const auto settings = std::make_shared<Settings>();
  return {.name = "report",
          .summary = "Show recorded counts and times, in any format",
          .description =
              "Adds up the inputs and writes a report. An INPUT is a snapshot, a live file, a "
              "directory of them, or - for stdin, which is also the default.",
          .operands = {"[INPUT]...", 0, SIZE_MAX},
          .options = Join({{OutputOption("Write the report to FILE", settings->destination)},
                           InputOptions(settings->load),
                           settings->presentation.DeclareForReport()}),
          .examples = {"perftrack report --category Binding --match '^convert' counts/",
                       "perftrack report --format html -o report.html tests.json",
                       "perftrack report --from ocaml --format histogram ocamlc.log",
                       "./program 2>&1 | perftrack report --from lines"},
          .run = [settings](const Words& inputs) {
            settings->presentation.CheckReport(settings->destination);
            settings->presentation.NameInputs(inputs.empty() ? Words{"-"} : inputs);
            settings->presentation.WriteReport(ReadInputs(inputs, settings->load),
                                               settings->destination);
            return 0;
          }};
}

}  // namespace perftrack::cli
