#include <perftrack/tools/run.hpp>

#include "perftrack/cli/presentation.hpp"

namespace perftrack::cli {
namespace {

struct Settings {
  RunOptions run{.warn = Say};
  Destination saved;
  Presentation presentation;
};

const Destination& Stderr() {
  static const Destination destination{.stream = STDERR_FILENO};
  return destination;
}

void Deliver(const Settings& settings, const Snapshot& snapshot) {
  // The file comes first, as it cannot block, but its failure must not cost the user the report.
  std::exception_ptr failure;
  try {
    if (!settings.saved.file.empty()) {
      settings.saved.Write([&](std::ostream& out) { Save(snapshot, out); });
    }
  } catch (const Error&) {
    failure = std::current_exception();
  }
  if (!snapshot.empty()) settings.presentation.WriteReport(snapshot, Stderr());
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

Command RunCommand() {
  const auto settings = std::make_shared<Settings>();
  return {
      .name = "run",
      .summary = "Run a program and report what it recorded",
      .description =
          "Runs PROGRAM, gathers the records of it and all its descendants, and prints the report "
          "on stderr, also after Ctrl-C or a crash. The exit status is the program's.",
      .operands = {"[--] PROGRAM [ARG]...", 1, SIZE_MAX, Operands::kProgram},
      .options =
          Join({{OutputOption("Also save all the records as a JSON snapshot", settings->saved),
                 Flag("exceptions", "Count every C++ throw by type, in any program",
                      settings->run.exceptions),
                 Time("wait", "Wait this long for descendants that outlive the program",
                      settings->run.wait, {}),
                 {"every", "TIME", "Keep a series with intervals of this length, such as 100ms",
                  [settings = settings.get()](const std::string& word) {
                    settings->run.every = ParseDuration(word);
                  }}},
                settings->presentation.DeclareForReport()}),
      .examples = {"perftrack run -- ./interpreter script.py",
                   "perftrack run -o tests.json --top 5 -- make check",
                   "perftrack run --by stack --every 100ms -o run.json -- ./server",
                   "perftrack run --exceptions -- gdb -batch -ex 'print nosuch'"},
      .run = [settings](const Words& command) {
        settings->presentation.CheckReport(Stderr());
        if (settings->presentation.has_window() && !settings->run.every)
          throw Error("--since and --until need a series; add --every 100ms");
        settings->run.by = settings->presentation.options().by;
        return Run(
            command, [&](const Snapshot& snapshot) { Deliver(*settings, snapshot); },
            settings->run);
      }};
}

}  // namespace perftrack::cli
