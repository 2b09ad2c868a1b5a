#include "tests/format_out/split_examples.hpp"

#include <regex>

#include "tests/format_out/examples.hpp"

namespace perftrack::test {

Snapshot Cache() {
  SnapshotBuilder builder;
  const auto add = [&](const char* thread, const char* interval, const std::string& caller,
                       std::uint64_t lookups, std::uint64_t misses, std::int64_t bytes) {
    const auto at = [&](Record record, int line) {
      const std::string stack =
          "main\tsrc/main.cpp:5\n" + caller + "\nGet\tsrc/cache.cpp:" + std::to_string(line);
      const Context context{"store [pid 7]", thread, "Phase/run", stack, interval};
      record.context = &context;
      if (record.count != 0) builder.Add(record);
    };
    at({"Cache", "lookup", lookups}, 10);
    at({"Cache", "miss", misses}, 12);
    const std::vector<std::int64_t> sizes(misses, bytes);
    at(Measured({"Disk", "bytes", 0, Kind::kValue}, sizes), 13);
    const Int128 time = Int128{misses} * 1000;
    at(Measured({"Store", "load", 0, Kind::kTimer}, std::vector<std::int64_t>(misses, 1000),
                {.self_ns = time}),
       14);
    const Context context{.process = "store [pid 7]", .thread = thread, .interval = interval};
    if (misses == 0) return;
    builder.Add(std::vector<CallNode>{
        {CallNode::kNoParent, "Store", "load", "", misses, time, Kind::kTimer, &context}});
  };
  const std::string serve = "Serve\tsrc/serve.cpp:20";
  add("worker #1", "0.000-1.000", serve, 200, 20, 8);
  add("worker #2", "1.000-2.000", serve, 200, 0, 8);
  add("worker #1", "2.000-4.000", serve, 400, 0, 8);
  add("scanner #1", "1.000-2.000", "Scan\tsrc/scan.cpp:30", 200, 180, 50);
  builder.Add(Origin{.processes = {{"host", {"store"}, 1, 4'000'000'000}}});
  return builder.Build();
}

Snapshot Recursive() {
  SnapshotBuilder builder;
  builder.Add(Measured({"Functions", "fib", 13'069'848, Kind::kTimer},
                       {12'000'000, 12'500'000, 16'500'000},
                       {.recursive = 13'069'848, .self_ns = 41'000'000}));
  builder.Add(
      Measured({"Functions", "setup", 0, Kind::kTimer}, {9'000'000}, {.self_ns = 9'000'000}));
  builder.Add(Origin{.processes = {{"host", {"fib", "30"}, 1, 60'000'000}}});
  return builder.Build();
}

std::string Words(const std::string& table) {
  static const std::regex kGap(" +((█|▏|▎|▍|▌|▋|▊|▉)+ +)*");
  return std::regex_replace(std::regex_replace(table, kGap, " "), std::regex("\n "), "\n");
}

}  // namespace perftrack::test
