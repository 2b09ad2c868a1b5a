// All that `perftrack diff --fail-above` does, against only loading its two files.
#include <fmt/format.h>

#include <perftrack/tools.hpp>
#include <random>
#include <sstream>

#include "tests/benchmarks/harness.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::bench {
namespace {

constexpr std::size_t kKeys = 1'000'000;

// Every count differs between the two, by less than the gate allows, and one key has doubled.
struct TwoFiles {
  TwoFiles() {
    Write("old.json", 0);
    Write("new.json", 1);
  }

  void Write(const char* name, std::uint64_t growth) const {
    constexpr const char* kCategories[] = {"Binding", "Methods", "Properties", "Rules"};
    std::mt19937_64 random(1);
    SnapshotBuilder builder;
    for (std::size_t i = 0; i < kKeys; ++i) {
      const std::string key = fmt::format("convert {:x}", random());
      const std::uint64_t count = 1000 + random() % 1000 + growth * (i == 0 ? 2000 : 1 + i % 40);
      builder.Add({kCategories[i % 4], key, count, Kind::kEvent, "engine"});
    }
    Save(WithCosts(builder.Build(), CostModel::Dlr()), dir / name);
  }

  test::TempDir dir;
};

void AddOnBothFiles(const std::string& name, bool (*work)(const Snapshot&, const Snapshot&)) {
  AddFigure(name, [work] {
    static const TwoFiles files;
    return Fastest(
        5, [&] { Require(work(Load(files.dir / "old.json"), Load(files.dir / "new.json"))); });
  });
}

const Registration kDiff([] {
  AddOnBothFiles("diff/load", [](const Snapshot& before, const Snapshot& after) {
    return before.size() == kKeys && after.size() == kKeys;
  });
  AddOnBothFiles("diff/perftrack", [](const Snapshot& before, const Snapshot& after) {
    std::ostringstream out;
    WriteDiff(before, after, out);
    return test::Contains(out.str(), "999980 keys left out") &&
           Gate("5").Judge(before, after).breaches.size() == 1;
  });
});

}  // namespace
}  // namespace perftrack::bench
