// The default costs: what a throw, a call by name and a field read by name take on this machine.
#include "perftrack/record/calibration.hpp"

#include <any>
#include <atomic>
#include <cmath>
#include <unordered_map>

#include "perftrack/model/typical_costs.hpp"
#include "perftrack/os/process.hpp"

namespace perftrack {
namespace record {
namespace {

// Keeps the compiler from dropping the work, or hoisting it.
template <class T>
void Use(const T& value) {
  static constinit std::atomic<std::uintptr_t> escaped = 0;
  escaped.store(reinterpret_cast<std::uintptr_t>(&value), std::memory_order_relaxed);
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

// Seconds for one run, by the quickest of many short batches, which a busy machine disturbs least.
template <class Work>
double Time(int batch, Work work) {
  constexpr std::uint64_t kBudgetNs = 1'000'000;
  work();
  const std::uint64_t first = os::Nanoseconds();
  std::uint64_t best = UINT64_MAX;
  for (std::uint64_t start = first; start - first < kBudgetNs;) {
    for (int i = 0; i < batch; ++i) work();
    const std::uint64_t end = os::Nanoseconds();
    best = std::min(best, end - start);
    start = end;
  }
  // To three digits, as more would be noise.
  const double ns = std::max(static_cast<double>(best), 1.0) / batch;
  const double unit = std::pow(10, std::floor(std::log10(ns)) - 2);
  return std::round(ns / unit) * unit / 1e9;
}

[[gnu::noinline]] void Throw() { throw std::runtime_error("calibration"); }

double TimeThrow() {
  return Time(8, [] {
    try {
      Throw();
    } catch (const std::exception& error) {
      Use(error);
    }
  });
}

template <class Member>
std::unordered_map<std::string, Member> MembersByName(const Member& member) {
  return {{"length", member}, {"capacity", member}, {"distance_to", member}, {"parent", member}};
}

double TimeCall() {
  using Arguments = std::vector<std::any>;
  const auto methods =
      MembersByName<std::function<std::any(const Arguments&)>>([](const Arguments& given) {
        return std::any_cast<int>(given[0]) * std::any_cast<double>(given[1]);
      });
  const std::string name = "distance_to";
  return Time(200, [&] {
    Use(name);
    Use(methods.at(name)(Arguments{1, 2.0}));
  });
}

double TimeField() {
  const auto offsets = MembersByName<std::size_t>(1);
  const std::vector<double> object(2);
  const std::string name = "capacity";
  return Time(500, [&] {
    Use(name);
    Use(std::any(object[offsets.at(name)]));
  });
}

struct Probe {
  std::string_view category;
  double (*time)();
  std::atomic<double> seconds;  // 0 until it is measured.
};

constinit Probe probes[] = {
    {"Exceptions", TimeThrow, 0}, {"Fields", TimeField, 0}, {"Methods", TimeCall, 0}};

}  // namespace

CostModel MeasureCosts(const std::function<bool(std::string_view)>& wanted) {
  CostModel costs;
  for (Probe& probe : probes) {
    if (!wanted(probe.category)) continue;
    if (double unmeasured = 0; probe.seconds == 0) {
      probe.seconds.compare_exchange_strong(unmeasured, probe.time());
    }
    costs.Set(probe.category, std::chrono::duration<double>(probe.seconds.load()),
              CostSource::kMeasured, os::HostName().data());
  }
  return costs;
}

void AddTypicalCosts(detail::SnapshotData& data) {
  const std::vector<Record> events = model::UnpricedEvents(data.built_in_events, data);
  const CostModel typical = MeasureCosts([&](std::string_view category) {
    return std::any_of(events.begin(), events.end(),
                       [&](const Record& event) { return event.category == category; });
  });
  Origin prices;
  model::PriceWithin(
      events, typical, os::Nanoseconds(CLOCK_PROCESS_CPUTIME_ID),
      [&](const Record& cost) {
        const_cast<Record*>(model::FindRecord(data.records, cost))->cost_fs += cost.cost_fs;
      },
      prices);
  model::AddTo(data.origin, prices);
}

}  // namespace record
}  // namespace perftrack
