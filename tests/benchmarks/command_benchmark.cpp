// Whole commands, at two sizes. Ten times the keys should take about ten times as long.
#include <fmt/format.h>

#include <perftrack/tools.hpp>
#include <random>

#include "tests/benchmarks/harness.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::bench {
namespace {

// Events of four threads, with a value and a timer for every hundred of them.
Snapshot Mixed(std::size_t keys, std::uint64_t seed) {
  static constexpr Context kThreads[] = {
      {.thread = "a"}, {.thread = "b"}, {.thread = "c"}, {.thread = "d"}};
  std::mt19937_64 random(seed);
  SnapshotBuilder builder;
  for (std::size_t i = 0; i < keys; ++i) {
    const std::string key = fmt::format("module{}::Function<T>::member_{}", i % 50, i);
    Record record{.category = "Events",
                  .key = key,
                  .count = 1 + random() % 1000,
                  .context = &kThreads[i % 4]};
    builder.Add(record);
    if (i % 100 != 0) continue;
    Measures measures;
    for (int call = 0; call < 20; ++call) measures.values.Add(random() % 100'000);
    record.count = measures.values.count();
    for (const Kind kind : {Kind::kValue, Kind::kTimer}) {
      record.category = KindName(record.kind = kind);
      if (kind == Kind::kTimer) measures.self_ns = measures.values.sum();
      record.measures = std::make_shared<Measures>(measures);
      builder.Add(record);
    }
  }
  return builder.Build();
}

template <std::size_t kKeys>
const test::TempDir& Files() {
  static const test::TempDir dir;
  if (!exists(dir / "new.json")) {
    Save(Mixed(kKeys, 1), dir / "old.json");
    Save(Mixed(kKeys, 2), dir / "new.json");
  }
  return dir;
}

double CommandNs(const test::TempDir& dir, const std::string& command, const std::string& part) {
  return Fastest(3, [&] {
    const test::Outcome outcome = dir.Shell(command);
    Require(outcome.status == 0 && test::Contains(outcome.out, part));
  });
}

// `part` is what the command must print.
void AddCommand(const std::string& name, const std::string& arguments, const std::string& part) {
  const std::string command = "perftrack " + arguments;
  AddFigure("command/" + name, [=] { return CommandNs(Files<1'000'000>(), command, part); });
  AddFigure("command/" + name + "-small",
            [=] { return CommandNs(Files<100'000>(), command, part); });
}

const Registration kCommands([] {
  AddCommand("report", "report new.json", "rows left out");
  AddCommand("by", "report --by thread new.json", "rows left out");
  AddCommand("group", "report --group '^(module[0-9]+)' --per timer new.json", "30 rows left out");
  AddCommand("diff", "diff old.json new.json", "keys left out");
  AddFigure("command/shell", [] { return CommandNs({}, "/bin/echo done", "done"); });
  AddFigure("command/run", [] { return CommandNs({}, "perftrack run -- /bin/echo done", "done"); });
});

}  // namespace
}  // namespace perftrack::bench
