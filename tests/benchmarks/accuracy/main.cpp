// accuracy [--trials N] [WORK...]: prints the time that perftrack reports beside the true time, for
// the workloads whose names start with any WORK, or for all. With --trials it repeats shorter runs,
// and prints how often the truth was inside the margin.
#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <cmath>
#include <perftrack/registry.hpp>
#include <sstream>
#include <thread>

#include "perftrack/text/units.hpp"
#include "tests/benchmarks/accuracy/workloads.hpp"
#include "tests/benchmarks/stopwatch.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::bench {
namespace {

constexpr double kTrialSeconds = 0.2;
constexpr double kTargetPercent = 10;

// In nanoseconds.
struct Reading {
  double truth = 0;
  double reported = 0;
  double margin = -1;  // Negative where perftrack gives none.

  bool HasMargin() const { return margin >= 0; }
  bool IsInside() const { return std::abs(reported - truth) <= margin; }
};

// Runs the work in this process. The result has the sum of the threads' truths.
Worker Work(const Workload& workload, double seconds, int threads) {
  if (workload.prepare != nullptr) workload.prepare();
  std::vector<Worker> workers;
  workers.reserve(threads);
  std::random_device seeds;
  for (int i = 0; i < threads; ++i) workers.push_back({std::minstd_rand(seeds())});
  const auto work = [&](Worker worker, Worker* result) {
    do {
      const double ns = Nanoseconds([&] { workload.round(worker); });
      worker.progress += seconds > 0 ? ns / 1e9 / seconds : 1;
    } while (worker.progress < 1);
    *result = worker;
  };
  {
    std::vector<std::jthread> others;
    for (int i = 1; i < threads; ++i) others.emplace_back(work, workers[i], &workers[i]);
    work(workers[0], &workers[0]);
  }
  Worker sum;
  for (const Worker& worker : workers) {
    sum.first = {sum.first.ns + worker.first.ns, sum.first.calls + worker.first.calls};
    sum.second = {sum.second.ns + worker.second.ns, sum.second.calls + worker.second.calls};
  }
  return sum;
}

Reading Read(const Snapshot& snapshot, Kind kind, Figure figure, const Worker& worker) {
  const bool is_second = figure == Figure::kSecond;
  const Truth& truth = is_second ? worker.second : worker.first;
  const Record record = snapshot.Find("accuracy", is_second ? "second" : "first", kind);
  if (record.count != truth.calls) {
    throw std::runtime_error(fmt::format("{} calls were counted as {}", truth.calls, record.count));
  }
  const Measures& measures = *record.measures;
  if (figure == Figure::kFirstSelf) {
    return {truth.ns - worker.second.ns, static_cast<double>(measures.self_ns)};
  }
  if (kind == Kind::kTimer) return {truth.ns, record.Seconds() * 1e9};
  return {truth.ns, static_cast<double>(measures.estimate_ns),
          1.96 * std::sqrt(static_cast<double>(measures.variance))};
}

// The child's side of Measure.
void PrintReadings(const Workload& workload, double seconds, int threads) {
  const Worker sum = Work(workload, seconds, threads);
  const Snapshot snapshot = TakeSnapshot();
  for (const Line& line : workload.lines) {
    const Reading reading = Read(snapshot, workload.kind, line.figure, sum);
    fmt::print("{} {} {}\n", reading.truth, reading.reported, reading.margin);
  }
}

struct Condition {
  std::string name;
  std::string launcher;
  int threads;
};

// The first is the quiet one. Pinning comes before the program starts, so it holds the observer
// too.
std::vector<Condition> Conditions(const Workload& workload) {
  // A timer's truth is from other calls than those that it timed, so it needs a quiet machine.
  if (workload.kind == Kind::kTimer) return {{"quiet", "", 1}};
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0)
    throw std::runtime_error("cannot count cores");
  return {{"quiet", "", 1},
          {"one core", fmt::format("taskset -c {}", sched_getcpu()), 1},
          {"3 threads a core", "", 3 * CPU_COUNT(&cores)}};
}

// One reading for each of the workload's lines, from a fresh process.
std::vector<Reading> Measure(const Workload& workload, const Condition& condition, double seconds) {
  const test::Outcome outcome =
      test::Shell(fmt::format("{} {} --child {} {} {}", condition.launcher,
                              test::Quote(std::filesystem::read_symlink("/proc/self/exe")),
                              &workload - Workloads().data(), seconds, condition.threads));
  std::istringstream words(outcome.out);
  std::vector<Reading> readings(workload.lines.size());
  for (Reading& reading : readings) words >> reading.truth >> reading.reported >> reading.margin;
  if (outcome.status != 0 || !words) {
    throw std::runtime_error(fmt::format("{}, {}: {}", workload.name, condition.name, outcome.err));
  }
  return readings;
}

void PrintRows(const Workload& workload) {
  std::vector<std::string> rows(workload.lines.size());
  for (const Condition& condition : Conditions(workload)) {
    const std::vector<Reading> readings = Measure(workload, condition, workload.seconds);
    const bool has_target =
        workload.kind == Kind::kSampled && workload.seconds >= 1 && condition.name == "quiet";
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Reading& reading = readings[i];
      const double off = text::Percent(reading.reported - reading.truth, reading.truth);
      std::string margin;
      if (reading.HasMargin()) {
        margin = "±" + text::Duration(reading.margin) + (reading.IsInside() ? "" : ", **outside**");
      }
      std::string target;
      if (has_target) {
        target = fmt::format("{}%{}", kTargetPercent,
                             std::abs(off) > kTargetPercent ? ", **missed**" : "");
      }
      rows[i] += fmt::format("| {} | {} | {} | {} | {} | {:+.1f}% | {} |\n",
                             workload.lines[i].label, condition.name, text::Duration(reading.truth),
                             text::Duration(reading.reported), margin, off, target);
    }
  }
  for (const std::string& row : rows) fmt::print("{}", row);
}

void PrintTrials(const Workload& workload, int trials) {
  if (workload.kind != Kind::kSampled) return;
  for (const Condition& condition : Conditions(workload)) {
    std::vector<std::vector<Reading>> runs(trials);
    for (auto& run : runs)
      run = Measure(workload, condition, std::min(workload.seconds, kTrialSeconds));
    for (std::size_t i = 0; i < workload.lines.size(); ++i) {
      if (!runs[0][i].HasMargin()) continue;
      int inside = 0;
      Reading sum{0, 0, 0};
      for (const std::vector<Reading>& run : runs) {
        inside += run[i].IsInside() ? 1 : 0;
        sum = {sum.truth + run[i].truth, sum.reported + run[i].reported,
               sum.margin + run[i].margin};
      }
      fmt::print("| {} | {} | {} of {} | ±{:.1f}% | {:+.1f}% |\n", workload.lines[i].label,
                 condition.name, inside, trials, text::Percent(sum.margin, sum.truth),
                 text::Percent(sum.reported - sum.truth, sum.truth));
    }
  }
}

void Main(std::span<const std::string> arguments) {
  if (arguments.size() == 4 && arguments[0] == "--child") {
    return PrintReadings(Workloads()[std::stoul(arguments[1])], std::stod(arguments[2]),
                         std::stoi(arguments[3]));
  }
  int trials = 0;
  if (!arguments.empty() && arguments[0] == "--trials") {
    if (arguments.size() > 1) std::istringstream(arguments[1]) >> trials;
    if (trials < 1) throw std::runtime_error("--trials needs a number of 1 or more");
    arguments = arguments.subspan(2);
  }
  std::vector<const Workload*> chosen;
  for (const Workload& workload : Workloads()) {
    const auto names_it = [&](const std::string& start) {
      return workload.name.starts_with(start);
    };
    if (arguments.empty() || std::any_of(arguments.begin(), arguments.end(), names_it)) {
      chosen.push_back(&workload);
    }
  }
  if (chosen.empty()) throw std::runtime_error("no workload's name starts with " + arguments[0]);

  if (trials > 0) {
    fmt::print(
        "| Work | Run | Truth inside the margin | Mean margin | Mean error "
        "|\n|---|---|--:|--:|--:|\n");
  } else {
    fmt::print(
        "| Work | Run | True | Reported | Margin | Error | Target "
        "|\n|---|---|--:|--:|---|--:|---|\n");
  }
  for (const Workload* workload : chosen) {
    trials > 0 ? PrintTrials(*workload, trials) : PrintRows(*workload);
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace perftrack::bench

int main(int argc, char** argv) {
  try {
    perftrack::bench::Main(std::vector<std::string>(argv + 1, argv + argc));
  } catch (const std::exception& error) {
    fmt::print(stderr, "accuracy: {}\n", error.what());
    return 1;
  }
}
