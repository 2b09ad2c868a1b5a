// Every key of a million, written in each format to a stream that only counts the bytes.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <numeric>
#include <perftrack/tools/report.hpp>
#include <random>

namespace {

using namespace perftrack;

constexpr std::size_t kKeys = 1'000'000;
constexpr std::size_t kMeasuredKeys = 1000;

class ByteCounter : public std::streambuf {
 public:
  std::streamsize bytes() const { return bytes_; }

 private:
  std::streamsize xsputn(const char*, std::streamsize size) override {
    bytes_ += size;
    return size;
  }

  std::streamsize bytes_ = 0;
};

// Events with counts by Zipf's law, a quarter of them priced, and a few values and timers.
Snapshot MakeSnapshot() {
  std::mt19937_64 random(1);
  std::vector<std::size_t> ranks(kKeys);
  std::iota(ranks.begin(), ranks.end(), 1);
  std::shuffle(ranks.begin(), ranks.end(), random);
  constexpr const char* kCategories[] = {"Binding", "Methods", "Properties", "Rules"};
  SnapshotBuilder builder;
  for (std::size_t i = 0; i < kKeys; ++i) {
    const std::string key =
        std::string("convert Dictionary to Enumerable", random() % 32) + std::to_string(i);
    Record record{kCategories[i % 4], key, 10 * kKeys / ranks[i]};
    if (i < kMeasuredKeys) {
      Measures measures;
      for (int call = 0; call < 50; ++call) measures.values.Add(random() % 100'000);
      record.kind = i % 2 == 0 ? Kind::kValue : Kind::kTimer;
      if (record.kind == Kind::kTimer) measures.cycles = measures.self_ns = measures.values.sum();
      record.count = measures.values.count();
      record.measures = std::make_shared<Measures>(std::move(measures));
    }
    builder.Add(record);
  }
  return WithCosts(builder.Build(), CostModel::Dlr());
}

void Export(benchmark::State& state, const char* format) {
  static const Snapshot snapshot = MakeSnapshot();
  std::streamsize bytes = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    ByteCounter counter;
    std::ostream out(&counter);
    WriteReport(snapshot, out, {.format = format, .top = 0});
    bytes = counter.bytes();
  }
  const std::streamsize least_for_a_key =
      std::string_view(format) == "pprof" ? 2 : 20;  // It is compressed.
  if (snapshot.size() != kKeys || bytes < std::streamsize{kKeys} * least_for_a_key) {
    state.SkipWithError("the output is too short to hold every key");
  }
  state.counters["bytes"] = static_cast<double>(bytes);
}

#define EXPORT_BENCHMARK(format)             \
  BENCHMARK_CAPTURE(Export, format, #format) \
      ->Name("export/" #format)              \
      ->Repetitions(3)                       \
      ->UseRealTime()                        \
      ->Unit(benchmark::kMillisecond)

EXPORT_BENCHMARK(json);
EXPORT_BENCHMARK(table);
EXPORT_BENCHMARK(csv);
EXPORT_BENCHMARK(markdown);
EXPORT_BENCHMARK(html);
EXPORT_BENCHMARK(pprof);
EXPORT_BENCHMARK(folded);
EXPORT_BENCHMARK(prometheus);

}  // namespace
