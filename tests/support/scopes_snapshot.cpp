#include "tests/support/scopes_snapshot.hpp"

namespace perftrack::test {

Snapshot ScopesSnapshot() {
  SnapshotBuilder builder;
  const auto timer = [&](const char* category, const char* key, std::uint64_t calls,
                         std::int64_t ended_ns, Measures measures) {
    if (ended_ns != 0) measures.values.Add(ended_ns);
    measures.cycles = ended_ns + measures.open_ns;
    builder.Add({category, key, calls, Kind::kTimer, "", std::make_shared<Measures>(measures)});
  };
  timer("Phase", "main", 1, 0, {.self_ns = 4000, .open = 1, .open_ns = 10'000});
  timer("Phase", "parse", 2, 6000, {.recursive = 1, .self_ns = 4000});
  timer("Phase", "lex", 1, 3000, {.self_ns = 2000});
  timer("Reset", "late", 0, 5000, {.self_ns = 1000, .open_ns = -4000});
  timer("time", "all", 1, 700, {.unknown_nesting = 1});
  timer("time", "pass", 1, 300, {.unknown_nesting = 1});

  const auto sampled = [&](const char* category, const char* key, std::uint64_t calls,
                           const Measures& measures) {
    builder.Add({category, key, calls, Kind::kSampled, "", std::make_shared<Measures>(measures)});
  };
  sampled("Methods", "call", 100,
          {.self_ns = 5000, .estimate_ns = 8000, .variance = 250'000, .open = 1});
  sampled("Fields", "slot", 400, {.self_ns = 3000, .estimate_ns = 3000, .variance = 90'000});
  sampled("Fields", "rare", 7, {.variance = 160'000});
  sampled("Ops", "add", 9, {});

  builder.Add({"Fields", "slot", 400});
  builder.Add({"Fields", "miss", 2});
  builder.Add({.category = "Exceptions", .key = "deep", .count = 1, .cost_fs = 9'000'000'000});
  builder.Add({.category = "Exceptions", .key = "near", .count = 3, .cost_fs = 3'000'000'000});

  constexpr std::size_t kRoot = CallNode::kNoParent;
  builder.Add(std::vector<CallNode>{{kRoot, "Phase", "main", "", 1, 4000},
                                    {0, "Phase", "parse", "", 1, 3000},
                                    {1, "Phase", "lex", "", 1, 2000},
                                    {2, "Phase", "parse", "", 1, 1000},
                                    {kRoot, "Reset", "late", "", 0, 1000},
                                    {kRoot, "Methods", "call", "", 100, 5000, Kind::kSampled},
                                    {5, "Fields", "slot", "", 400, 3000, Kind::kSampled},
                                    {5, "Fields", "rare", "", 7, 0, Kind::kSampled}});
  builder.Add(
      Origin{.prices = {{"Exceptions", CostSource::kInPlace, "", 1'000'000'000, 9'000'000'000}},
             .slowest_clock = 1e9,
             .fastest_clock = 1e9,
             .timer_cost_ns = 17});
  return builder.Build();
}

}  // namespace perftrack::test
