#include "tests/benchmarks/harness.hpp"

#include <barrier>
#include <mutex>
#include <optional>
#include <random>
#include <unordered_set>

namespace perftrack::bench {
namespace {

std::atomic<bool> wrong_totals = false;
thread_local int thread_index = 0;

void Check(benchmark::State& state) {
  if (wrong_totals.exchange(false)) state.SkipWithError("wrong totals");
}

}  // namespace

void Require(bool totals_are_right) {
  if (!totals_are_right) wrong_totals = true;
}

int ThreadIndex() { return thread_index; }

void Add(const std::string& name, const Batch& batch, const Tally& tally, int threads) {
  // The draws go on from one run to the next, so that a large set of keys is all used.
  const auto position = std::make_shared<std::atomic<std::size_t>>(0);
  const auto all_warm = std::make_shared<std::barrier<>>(threads);
  const auto run = [=](benchmark::State& state) {
    thread_index = state.thread_index();
    const bool leads = thread_index == 0;
    batch(0);
    all_warm->arrive_and_wait();
    const std::uint64_t before = leads && tally ? tally() : 0;
    std::size_t first = position->fetch_add(kBatch * 61);
    for ([[maybe_unused]] const auto iteration : state) batch(first += kBatch);
    *position = first;
    state.counters["events"] = kBatch;
    const auto events = static_cast<std::uint64_t>(state.iterations() * threads) * kBatch;
    if (leads && tally) Require(tally() - before == events);
    if (leads) Check(state);
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->Threads(threads)->UseRealTime();
}

void AddFigure(const std::string& name, const std::function<double()>& measure) {
  const auto run = [=](benchmark::State& state) {
    for ([[maybe_unused]] const auto iteration : state) state.counters["figure"] = measure();
    Check(state);
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->Iterations(1)->Repetitions(1);
}

Keys::Keys(const KeyShape& shape) {
  std::mt19937_64 random(shape.count);
  std::unordered_set<std::string> seen;
  std::vector<double> weights;
  while (keys_.size() < shape.count) {
    std::string key(shape.shortest + random() % (shape.longest - shape.shortest + 1), ' ');
    for (char& byte : key) byte = static_cast<char>('0' + random() % 75);
    if (!seen.insert(key).second) continue;
    keys_.push_back(shape.prefix + key);
    weights.push_back(shape.zipf ? 1 / static_cast<double>(keys_.size()) : 1);
  }
  // Far more than a branch predictor can learn.
  std::discrete_distribution<std::size_t> draw(weights.begin(), weights.end());
  draws_.resize(shape.count > 100'000 ? std::size_t{1} << 23 : std::size_t{1} << 18);
  for (const std::string*& key : draws_) key = &keys_[draw(random)];
}

LazyKeys Lazily(const KeyShape& shape) {
  struct Made {
    std::once_flag once;
    std::optional<Keys> keys;
  };
  return [shape, made = std::make_shared<Made>()]() -> const Keys& {
    std::call_once(made->once, [&] { made->keys.emplace(shape); });
    return *made->keys;
  };
}

}  // namespace perftrack::bench
