// Intervals that are taken beside busy writers add up to exactly what was recorded.
#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <thread>

#include "tests/record/fixtures.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::test {
namespace {

// Every figure that must add up, by name.
struct Ledger {
  void Add(const std::string& name, Int128 amount) {
    if (amount != 0) figures[name] += amount;
  }

  void Add(const std::string& name, const Distribution& values) {
    Add(name + " sum", values.sum());
    if (!values.empty()) distributions[name].Add(values);
  }

  void Add(const Snapshot& interval) {
    for (const Record& record : interval) {
      const std::string name = fmt::format("{}/{}", record.category, record.key);
      Add(name, record.count);
      if (record.measures) Add(name, record.measures->values);
      if (record.kind != Kind::kTimer) continue;
      Add(name + " total", TotalNs(record));
      Add(name + " cycles", record.measures->cycles);
      Add(name + " self", record.measures->self_ns);
    }
    std::vector<std::string> paths;
    for (const CallNode& node : interval.call_tree()) {
      paths.push_back(fmt::format(
          "{} > {}", node.parent == CallNode::kNoParent ? "tree" : paths[node.parent], node.key));
      Add(paths.back(), node.calls);
      if (node.kind == Kind::kTimer) Add(paths.back() + " self", node.self_ns);
    }
  }

  std::map<std::string, Int128> figures;
  std::map<std::string, Distribution> distributions;
};

// Each writer has a clock of its own, so it knows how long its calls took. The reader shares the
// earliest, and so sees the time of that writer's open calls.
constinit thread_local std::atomic<std::uint64_t>* own_clock = &FakeClock::now;

constexpr const char* kOpcodes[] = {"load", "store", "jump"};

class Writer {
 public:
  explicit Writer(std::uint64_t seed) : random_(seed) {}

  // New keys keep coming, so readers also meet them half made.
  void Round() {
    const std::uint64_t key = random_() % (2 + std::min<std::uint64_t>(++rounds_ / 16, 40));
    Keyed& keyed = keyed_[key];
    ++keyed.rounds;
    PERFTRACK_NOTE_EVENT("events", "constant");
    PERFTRACK_NOTE_EVENT("events", key);
    const std::uint64_t amount = random_() % 1000;
    keyed.amount += amount;
    PERFTRACK_NOTE_EVENTS("counted", amount, key);
    PERFTRACK_NOTE_INDEXED("indexed", key % 3, kOpcodes);

    // Of either sign, and so large that sums pass 64 bits.
    const std::int64_t wide = static_cast<std::int64_t>(random_()) >> (random_() % 3 * 28);
    wide_.Add(wide);
    PERFTRACK_NOTE_VALUE("values", wide, "wide");
    keyed.values.Add(static_cast<std::int64_t>(amount % 16));
    PERFTRACK_NOTE_VALUE("values", amount % 16, key);

    PERFTRACK_SAMPLE_SCOPE("sampled", "loop");
    PERFTRACK_SAMPLE_SCOPE("sampled", key);
    PERFTRACK_TIME_SCOPE("timers", "outer");
    const std::int64_t before = Pass();
    const std::int64_t inside = [&] {
      PERFTRACK_TIME_SCOPE("timers", key);
      return Pass();
    }();
    keyed.times.Add(inside);
    outer_.Add(before + inside);
    outer_self_ += before;
  }

  void AddTo(Ledger& ledger) const {
    const auto add_timer = [&](const std::string& key, const std::string& path,
                               const Distribution& times, Int128 self) {
      const std::string name = "timers/" + key;
      ledger.Add(name, times);
      for (const char* total : {" total", " cycles"}) ledger.Add(name + total, times.sum());
      for (const std::string& place : {name, path}) {
        ledger.Add(place, times.count());
        ledger.Add(place + " self", self);
      }
    };
    for (const char* name : {"events/constant", "values/wide", "sampled/loop", "tree > loop"})
      ledger.Add(name, rounds_);
    ledger.Add("values/wide", wide_);
    add_timer("outer", "tree > outer", outer_, outer_self_);
    for (const auto& [number, keyed] : keyed_) {
      const std::string key = std::to_string(number);
      for (const char* place : {"events/", "values/", "sampled/", "tree > loop > "})
        ledger.Add(place + key, keyed.rounds);
      ledger.Add("counted/" + key, keyed.amount);
      ledger.Add(std::string("indexed/") + kOpcodes[number % 3], keyed.rounds);
      ledger.Add("values/" + key, keyed.values);
      add_timer(key, "tree > outer > " + key, keyed.times, keyed.times.sum());
    }
  }

 private:
  struct Keyed {
    std::uint64_t rounds = 0;
    std::uint64_t amount = 0;
    Distribution values;
    Distribution times;
  };

  std::int64_t Pass() {
    const std::uint64_t ticks = 1 + random_() % 20;
    *own_clock += ticks;
    return static_cast<std::int64_t>(ticks);
  }

  std::mt19937_64 random_;
  std::uint64_t rounds_ = 0;
  std::map<std::uint64_t, Keyed> keyed_;
  Distribution wide_;
  Distribution outer_;
  Int128 outer_self_ = 0;
};

void CheckIntervals(std::uint64_t seed) {
  std::vector<Writer> writers{Writer(3 * seed), Writer(3 * seed + 1), Writer(3 * seed + 2)};
  std::atomic<std::uint64_t> rounds = 0;
  std::vector<std::jthread> threads;
  threads.reserve(writers.size());
  for (Writer& writer : writers) {
    threads.emplace_back([&](const std::stop_token& stop) {
      std::atomic<std::uint64_t> later = std::uint64_t{1} << 40;
      own_clock = &writer == &writers.front() ? &FakeClock::now : &later;
      for (; !stop.stop_requested(); rounds.fetch_add(1, std::memory_order_relaxed)) writer.Round();
      own_clock = &FakeClock::now;
    });
  }
  Ledger taken;
  for (int interval = 0; interval < 10; ++interval) {
    for (const std::uint64_t seen = rounds; rounds < seen + 100;) std::this_thread::yield();
    taken.Add(TakeAndReset());
  }
  threads.clear();
  taken.Add(TakeAndReset());
  BOOST_TEST(TakeSnapshot().empty());

  Ledger recorded;
  for (const Writer& writer : writers) writer.AddTo(recorded);
  for (const auto& [name, figure] : recorded.figures) taken.Add(name, -figure);
  std::string wrong;
  for (const auto& [name, excess] : taken.figures) {
    if (excess != 0) wrong += fmt::format("seed {}: {} is off by {}\n", seed, name, excess);
  }
  for (const auto& [name, values] : recorded.distributions) {
    if (!std::ranges::equal(values.buckets(), taken.distributions[name].buckets()))
      wrong += fmt::format("seed {}: {} has other buckets\n", seed, name);
  }
  BOOST_TEST(wrong == "");
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(intervals, FakeClock)

BOOST_AUTO_TEST_CASE(TheyAddUpBesideBusyWriters) {
  SetClock([] { return own_clock->load(); }, 1e9);
  for (std::uint64_t seed = 0; seed < 5; ++seed) CheckIntervals(seed);
}

BOOST_AUTO_TEST_CASE(AnOpenTimerGivesEachItsPart) {
  {
    PERFTRACK_TIME_SCOPE("t", "k");
    Work(30);
    BOOST_TEST((TotalNs(TakeAndReset().Find("t", "k", Kind::kTimer)) == 30));
    Work(12);
  }
  BOOST_TEST(Figures("k") == "0 0 1 12 12");
}

BOOST_AUTO_TEST_CASE(EachHasItsOwnExtremesAndItsCosts) {
  SetCost("priced interval", std::chrono::seconds(2));
  for (const std::int64_t first : {5000, 1000, 3000}) {
    for (std::int64_t i = 0; i < 1000; ++i) PERFTRACK_NOTE_VALUE("extremes", first + i, "k");
    PERFTRACK_NOTE_EVENTS("priced interval", 3, "k");
    const Snapshot interval = TakeAndReset();
    const Record values = interval.Find("extremes", "k", Kind::kValue);
    BOOST_TEST(values.measures->values.min() == first);
    BOOST_TEST(values.measures->values.max() == first + 999);
    BOOST_TEST(interval.Find("priced interval", "k", Kind::kEvent).Seconds() == 6.0);
  }
}

BOOST_AUTO_TEST_CASE(CSavesOneAndKeepsItIfThePathIsWrong) {
  const TempDir folder;
  PERFTRACK_NOTE_EVENTS("saved", 4321, "k");
  BOOST_TEST(perftrack_save_and_reset((folder / "absent/1.json").c_str()) == -1);
  BOOST_TEST(Contains(perftrack_last_error(), "absent/1.json: cannot create"));
  BOOST_TEST(perftrack_save_and_reset(nullptr) == -1);
  BOOST_TEST(perftrack_save_and_reset((folder / "1.json").c_str()) == 0);
  BOOST_TEST(Contains(ReadFile(folder / "1.json"), R"({"key":"k","count":4321})"));
  BOOST_TEST(TakeSnapshot().empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace perftrack::test
