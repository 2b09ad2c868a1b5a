#include "tests/support/random_snapshot.hpp"

#include <array>
#include <deque>
#include <perftrack/costs.hpp>

namespace perftrack::test {
namespace {

std::string Name(std::mt19937_64& random) {
  constexpr std::array kCommon{"", "a", "b", "Methods", "a shared prefix 1", "a shared prefix 2"};
  if (random() % 4 != 0) return kCommon[random() % kCommon.size()];
  std::string bytes(random() % 20, '\0');
  const unsigned range = random() % 2 == 0 ? 128 : 256;
  for (char& byte : bytes) byte = static_cast<char>(random() % range);
  return bytes;
}

std::uint64_t Count(std::mt19937_64& random) {
  constexpr std::array<std::uint64_t, 2> kExtreme{(std::uint64_t{1} << 53) + 1, UINT64_MAX};
  return random() % 16 == 0 ? kExtreme[random() % 2] : 1 + random() % 1000;
}

Record Measured(Record record, std::mt19937_64& random) {
  Measures measures;
  // Sampled scopes have values only in older files, and a timer has none until a call ends.
  const bool has_values = record.kind == Kind::kValue || random() % 3 != 0;
  for (auto values = has_values ? 1 + random() % 8 : 0; values > 0; --values) {
    const auto value = static_cast<std::int64_t>(random()) >> random() % 64;
    measures.values.Add(record.kind == Kind::kValue || value >= 0 ? value : ~value);
  }
  if (record.kind != Kind::kValue) {
    measures.recursive = random() % 5;
    measures.open = random() % 4 / 2;
  }
  record.count = measures.values.count() + measures.recursive + measures.open;
  if (record.kind == Kind::kTimer && random() % 8 == 0) {
    measures.unknown_nesting = record.count;
  } else if (record.kind == Kind::kTimer) {
    measures.open_ns = Int128{measures.open} * (random() % 1000) - measures.values.sum() / 3;
    measures.cycles = (measures.values.sum() + measures.open_ns) * 3;
    measures.self_ns = measures.cycles / 6;
  } else if (record.kind == Kind::kSampled) {
    measures.estimate_ns = Int128{random() % 3} * (random() >> random() % 64);
    measures.self_ns = measures.estimate_ns / 2;
    measures.variance = Int128{random()} * (random() % 3) * 1000;
  }
  // As after a reset.
  if (record.kind != Kind::kValue && random() % 8 == 0) record.count = 0;
  record.measures = std::make_shared<Measures>(measures);
  return record;
}

}  // namespace

Snapshot RandomSnapshot(std::mt19937_64& random) {
  SnapshotBuilder builder;
  std::deque<std::string> names;
  const auto name = [&]() -> std::string_view { return names.emplace_back(Name(random)); };
  std::vector<CallNode> timers;
  std::vector<CallNode> sampled;
  for (auto records = random() % 40; records > 0; --records) {
    Record record{name(), name(), Count(random), static_cast<Kind>(random() % 4), name()};
    if (record.kind != Kind::kEvent) record = Measured(record, random);
    record.lower_bound = random() % 16 == 0;
    builder.Add(record);
    if (record.kind < Kind::kTimer || record.measures->unknown_nesting != 0) continue;
    std::vector<CallNode>& tree = record.kind == Kind::kTimer ? timers : sampled;
    const std::size_t parent = random() % (tree.size() + 1);
    tree.push_back({parent == tree.size() ? CallNode::kNoParent : parent, record.category,
                    record.key, record.module, record.count, record.measures->self_ns,
                    record.kind});
  }
  builder.Add(timers);
  builder.Add(sampled);
  const double clock = 1e9 + static_cast<double>(random() % 3) / 3;
  std::vector<Ending> endings(random() % 4);
  for (Ending& ending : endings)
    (random() % 2 == 0 ? ending.signal : ending.status) = static_cast<int>(random() % 2);
  builder.Add(Origin{.processes = {{Name(random), {Name(random), Name(random)}, 1, Count(random)},
                                   {"host", {"make"}, 0, 0, endings}},
                     .notices = std::vector(random() % 2, Name(random)),
                     .slowest_clock = clock,
                     .fastest_clock = clock,
                     .timer_cost_ns = static_cast<double>(random() % 3) * 8.25,
                     .could_record = random() % 2 == 0,
                     .counts_missing = random() % 4 == 0});
  const std::chrono::duration<double, std::femto> cost(random() % 10'000'000'000);
  const auto source = static_cast<CostSource>(random() % 7);
  return WithCosts(builder.Build(), CostModel().Set(Name(random), cost, source));
}

}  // namespace perftrack::test
