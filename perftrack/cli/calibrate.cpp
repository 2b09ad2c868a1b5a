#include "perftrack/cli/options.hpp"

namespace perftrack::cli {

Command CalibrateCommand() {
  const auto destination = std::make_shared<Destination>();
  return {.name = "calibrate",
          .summary = "Measure this machine's costs per event",
          .description =
              "Times a throw and catch, a call by name and a field read by name, and writes a file "
              "for --costs. Add your own categories to it to give them costs too.",
          .operands = {},
          .options = {OutputOption("Write the costs to FILE", *destination)},
          .examples = {"perftrack calibrate -o costs.json",
                       "perftrack calibrate | perftrack report --costs - tests.json"},
          .run = [destination](const Words&) {
            destination->Write([](std::ostream& out) { SaveCosts(CostModel::Measured(), out); });
            return 0;
          }};
}

}  // namespace perftrack::cli
