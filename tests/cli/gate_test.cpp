#include "perftrack/model/notices.hpp"
#include "tests/cli/workspace.hpp"

namespace perftrack::test {
namespace {

BOOST_FIXTURE_TEST_SUITE(gate, Workspace)

bool Trips(const char* percent, std::uint64_t before, std::uint64_t after,
           const char* category = "GC") {
  return !Gate(percent)
              .Judge(Snapshot{{category, "k", before}}, Snapshot{{category, "k", after}})
              .breaches.empty();
}

BOOST_AUTO_TEST_CASE(TheLimitIsExact) {
  BOOST_TEST(!Trips("0.7", 1000, 1007));
  BOOST_TEST(Trips("0.699999999%", 1000, 1007));
  BOOST_TEST(Trips("0", UINT64_MAX - 1, UINT64_MAX));
  BOOST_TEST(!Trips("0", UINT64_MAX, UINT64_MAX));
  BOOST_TEST(!Trips("1e25", UINT64_MAX - 1, UINT64_MAX));
  for (const char* bad : {"", "%", "-1", "nan", "5,5", "1e-10", "1e99"}) {
    BOOST_CHECK_THROW(Gate{bad}, Error);
  }
}

BOOST_AUTO_TEST_CASE(ARiseFromZeroTripsButNoFallOrSample) {
  BOOST_TEST(Trips("1e25", 0, 1));
  BOOST_TEST(!Trips("0", 2, 1));
  BOOST_TEST(!Trips("0", 0, 1000, "vm.lines"));
}

BOOST_AUTO_TEST_CASE(AFallInOneKindDoesNotHideARiseInAnother) {
  const auto breaches =
      Gate("0").Judge(Snapshot{{"GC", "k", 9}}, Snapshot{{"GC", "k", 1, Kind::kTimer}}).breaches;
  BOOST_TEST_REQUIRE(breaches.size() == 1U);
  BOOST_TEST(breaches[0].Describe() ==
             "GC: the total timer count rose from 0 to 1, and no rise from zero is allowed");
}

BOOST_AUTO_TEST_CASE(ARunWithNoObserverProvesNothingOfTime) {
  const auto run = [](Int128 ns) {
    SnapshotBuilder builder;
    const Measures measures{.self_ns = ns, .estimate_ns = ns, .variance = ns};
    builder.Add(Record{"c", "k", 5, Kind::kSampled, "", std::make_shared<Measures>(measures)});
    if (ns == 0) builder.Add(Origin{.notices = {model::kNoObserverNotice}});
    return builder.Build();
  };
  const Snapshot observed = run(1'000'000);
  const Gate on_time("5", {.on = {Figure::kTime}});
  for (const Verdict& verdict :
       {on_time.Judge(observed, run(0)), on_time.Judge(run(0), observed),
        on_time.Judge(Merge(observed, run(0)), Merge(observed, observed))}) {
    BOOST_TEST(verdict.status() == 2);
    BOOST_TEST(verdict.breaches.empty());
  }
  BOOST_TEST(Gate("5").Judge(observed, run(0)).status() == 0);
}

Record Series(Kind kind, std::string_view key, std::initializer_list<std::int64_t> values) {
  Measures measures;
  for (const std::int64_t value : values) measures.values.Add(value);
  if (kind == Kind::kTimer) measures.self_ns = measures.values.sum();
  return {"c", key, values.size(), kind, "", std::make_shared<Measures>(measures)};
}

Snapshot Values(std::initializer_list<std::int64_t> values) {
  return {Series(Kind::kValue, "v", values)};
}

Snapshot Timed(std::int64_t ns) { return {Series(Kind::kTimer, "t", {ns})}; }

Snapshot Sampled(Int128 ns, Int128 variance) {
  const Measures measures{.self_ns = ns, .estimate_ns = ns, .variance = variance};
  return {{"c", "s", 9, Kind::kSampled, "", std::make_shared<Measures>(measures)}};
}

Snapshot Cache(std::uint64_t hits, std::uint64_t misses, std::uint64_t other = 0) {
  return {{"c", "hit", hits},
          {.category = "c", .key = "miss", .count = misses, .lower_bound = other != 0},
          {"c", "(other)", other}};
}

Snapshot With(const Snapshot& snapshot, const Origin& origin) {
  SnapshotBuilder builder;
  builder.Add(snapshot);
  builder.Add(origin);
  return builder.Build();
}

Snapshot Ended(const std::vector<Ending>& endings) {
  return With(Cache(1000, 10), {.processes = {{.command = {"app"}, .endings = endings}}});
}

BOOST_AUTO_TEST_CASE(TheStatusOfEachKindOfChange) {
  const Snapshot base = Cache(1000, 10);
  const Snapshot true_zero = With({}, {.could_record = true});
  const Snapshot lossy = With(base, {.notices = {"Disk full."}, .counts_missing = true});
  struct Case {
    const char* name;
    Snapshot before;
    Snapshot after;
    const char* options;
    int status;
    const char* message = "";
  };
  // clang-format off
  const Case cases[] = {
    {"no change", base, base, "", 0},
    {"an improvement", base, Cache(900, 1), "", 0},
    {"just the limit", base, Cache(1050, 10), "", 0},
    {"a total", base, Cache(1100, 10), "", 1, "c: the total event count rose from 1010 to 1110"},
    {"a key, in the same total", base, Cache(990, 20), "", 1,
     R"(c: "miss": the event count rose from 10 to 20 (+100%), which is more than 5%)"},
    {"under the least change", base, Cache(990, 20), "--min-change 11", 0},
    {"at the least change", base, Cache(990, 20), "--min-change 10", 1},
    {"a key that moved to another module", base,
     {{"c", "hit", 1000, Kind::kEvent, "lib"}, {"c", "miss", 10}}, "--by module", 0},
    {"a small new key", Cache(1000, 0), Cache(950, 50), "", 0},
    {"a large new key", Cache(1000, 0), Cache(949, 51), "", 1,
     "from 0 to 51, which is more than 5% of the category's old total of 1000"},
    {"a new category", base, Merge(base, Snapshot{{"d", "k", 1}}), "", 1, "d: the total"},
    {"an empty baseline", {}, base, "", 1, "OLD holds no records"},

    {"larger values", Values({100}), Values({800}), "", 1, "value sum rose from 100 to 800"},
    {"those, by count", Values({100}), Values({800}), "--on count", 0},
    {"those, by two figures", Values({100}), Values({800}), "--on count --on max", 1},
    {"a negative sum that rose", Values({-100}), Values({-90}), "", 1, "(+10%)"},
    {"a negative sum that fell", Values({-100}), Values({-200}), "", 0},
    {"a tail, in the same sum", Values({50, 50}), Values({1, 99}), "", 0},
    {"that, by p99", Values({50, 50}), Values({1, 99}), "--on p99", 1, "p99 rose from 50 to 99"},
    {"that, by p50", Values({50, 50}), Values({1, 99}), "--on p50", 0},
    {"neighbouring buckets", Values({1, 8319, 99'999}), Values({1, 8320, 99'999}),
     "--on p50 --fail-above 0", 0},
    {"a slower timer", Timed(1000), Timed(2000), "", 0},
    {"that, by time", Timed(1000), Timed(2000), "--on time", 1, "from 1.00us to 2.00us"},
    {"within the margin", Sampled(1000, 10'000), Sampled(1200, 10'000), "--on time", 0},
    {"beyond the margin", Sampled(1000, 10'000), Sampled(1300, 10'000), "--on time", 1},
    {"no observer", Sampled(1000, 10'000), Sampled(0, 0), "--on time", 2, "NEW has calls, but no"},
    {"a figure that nothing has", base, base, "--on p99", 2, "no key has a p99"},

    {"a lower bound that may explain it", Cache(1000, 10, 30), Cache(1000, 30, 10), "", 0},
    {"one that cannot", Cache(1000, 10, 30), Cache(950, 90), "", 1, "from 10 to 90"},
    {"one that leaves much open", Cache(1000, 10, 500), Cache(1000, 500, 10), "--match miss", 2,
     "PERFTRACK_MAX_KEYS"},

    {"nothing recorded", base, {}, "", 2, "NEW recorded nothing"},
    {"nothing on either side", {}, {}, "", 2, "NEW recorded nothing"},
    {"a true zero", base, true_zero, "", 0},
    {"a true zero that lasts", true_zero, true_zero, "--category c", 0},
    {"a true zero under a filter", base, Cache(1000, 0), "--match miss", 0},
    {"lost counts", base, lossy, "", 2, "NEW lacks counts. Disk full."},
    {"lost counts in the baseline", lossy, base, "", 0},
    {"a signal", Ended({{}}), Ended({{.signal = 11}}), "", 2, "killed by signal 11"},
    {"a failure, after an unknown end", base, Ended({{.status = 1}}), "", 2, "with status 1"},
    {"the same failure", Ended({{.status = 1}}), Ended({{.status = 1}}), "", 0},
    {"another failure", Ended({{.status = 1}}), Ended({{.status = 2}}), "", 2},
    {"a failure that was fixed", Ended({{.status = 1}}), Ended({{}}), "", 0},
    {"more failures", Ended({{.runs = 3}, {.status = 1}}), Ended({{}, {.status = 1, .runs = 3}}),
     "", 2, "in 3 of 4 runs, and OLD in 1 of 4"},
    {"a mistyped category", base, base, "--category c --category cc", 2, R"(no category "cc")"},
    {"a pattern that misses", base, base, "--match mss", 2, "no key matches"},
    {"only samples", {{"vm.lines", "k", 1}}, {{"vm.lines", "k", 9}}, "", 2, "vm.*"},
  };
  // clang-format on
  for (const Case& each : cases) {
    BOOST_TEST_CONTEXT(each.name) {
      Save(each.before, dir / "old.json");
      Save(each.after, dir / "new.json");
      const std::string command =
          fmt::format("perftrack diff --fail-above 5 {} old.json new.json", each.options);
      CHECK_HAS(Expect(each.status, command).err, each.message);
    }
  }
}

BOOST_AUTO_TEST_CASE(TheStatusOfRealRuns) {
  Out("perftrack run -o old.json cli_gated base");
  for (const auto& [command, status] : {std::pair{"cli_gated base", 0},
                                        {"cli_gated better", 0},
                                        {"cli_gated misses", 1},
                                        {"cli_gated batches", 1},
                                        {"cli_gated abort", 2},
                                        {"cli_gated fail", 2},
                                        {"cli_gated silent", 2},
                                        {"sh -c 'cli_gated base; false'", 2},
                                        {"env PERFTRACK=0 cli_gated base", 2}}) {
    Expect(status, fmt::format("rm new.json; perftrack run -o new.json -- {}; ls new.json &&\n"
                               "perftrack diff --fail-above 5 old.json new.json",
                               command));
    BOOST_TEST(std::filesystem::exists(dir / "new.json"));
  }
}

BOOST_AUTO_TEST_CASE(AnEmptyFileInADirectoryIsANoticeThatTheGateHeeds) {
  Out("mkdir counts; cp old.json counts; : >counts/lost.json");
  const std::string report = Out("perftrack report counts");
  CHECK_HAS(report, "Counts are missing: counts/lost.json is empty.");
  CHECK_HAS(report, "minor");
  Expect(2, "perftrack diff --fail-above 5 old.json counts");
  Out("perftrack merge -o merged.json counts");
  CHECK_HAS(Expect(2, "perftrack diff --fail-above 5 old.json merged.json").err, "lost.json");
}

BOOST_AUTO_TEST_CASE(ANoticeOfVersionOneIsHeeded) {
  WriteFile(dir / "new.json", R"({"format":"perftrack","version":1,
    "notices":["Some events are missing: a process had no memory to count them in."],
    "groups":[{"category":"GC","kind":"event","records":[{"key":"minor","count":1}]}]})");
  CHECK_HAS(Expect(2, "perftrack diff --fail-above 5 old.json new.json").err, "lacks counts");
}

BOOST_AUTO_TEST_CASE(TheManualsRecipeWorks) {
  const std::string manual = ReadFile(SOURCE_DIR "/docs/command-line.md");
  const std::size_t start = manual.find("```sh\n", manual.find("### In CI"));
  BOOST_TEST_REQUIRE(start != std::string::npos);
  WriteFile(dir / "recipe", manual.substr(start + 6, manual.find("```", start + 6) - start - 6));
  const auto job = [](std::string_view mode) {
    return fmt::format(
        "mkdir -p base build; rm -f diff.md; echo 'exec cli_gated base' >base/workload\n"
        "echo 'exec cli_gated {}' >build/workload; chmod +x */workload\n"
        "sed -i '1i #!/bin/sh' */workload; sh -e recipe",
        mode);
  };
  Expect(0, job("better"));
  Expect(2, job("silent"));
  Expect(3, job("fail"));
  Expect(1, job("misses"));
  CHECK_HAS(ReadFile(dir / "diff.md"), "| `Cache` | `miss` | 20 | 900 | +880 |");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace perftrack::test
