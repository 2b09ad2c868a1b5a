// benchmarks [--plugin FILE] [--chart FILE] [GROUP...]: runs the groups that start with any GROUP,
// or all, and prints the table.
#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <set>

#include "tests/benchmarks/results.hpp"
#include "tests/benchmarks/rows.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::bench {
namespace {

// Writes a line "NAME FIGURE" for each repetition.
class Reporter : public benchmark::BenchmarkReporter {
 public:
  explicit Reporter(const std::filesystem::path& path) : out_(path, std::ios::app) {}

  bool ReportContext(const Context&) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      if (run.error_occurred) {
        std::cerr << run.run_name.function_name << ": " << run.error_message << "\n";
        failed_ = true;
        continue;
      }
      // Time is the threads' mean, while iterations and counters are their sums.
      const auto counter = [&](const char* name, double otherwise) {
        return run.counters.contains(name) ? run.counters.at(name).value : otherwise;
      };
      const auto threads = static_cast<double>(run.threads);
      const double events =
          static_cast<double>(run.iterations) / threads * counter("events", threads) / threads;
      out_ << run.run_name.function_name << ' '
           << counter("figure", run.real_accumulated_time * 1e9 / events) << std::endl;
    }
  }

  bool failed() const { return failed_; }

 private:
  std::ofstream out_;
  bool failed_ = false;
};

// In a child, so that one group's keys and memory do not weigh on the next.
bool RunGroup(std::string_view group, const std::filesystem::path& figures) {
  std::cerr << group << ' ';
  const pid_t child = fork();
  if (child == 0) {
    Reporter reporter(figures);
    benchmark::RunSpecifiedBenchmarks(&reporter, fmt::format("^{}/", group));
    std::exit(reporter.failed() ? 1 : 0);
  }
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

int Main(const std::vector<std::string>& arguments) {
  std::string chart;
  std::vector<std::string> wanted;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i] == "--chart") {
      chart = arguments.at(++i);
    } else if (arguments[i] != "--plugin") {
      wanted.push_back(arguments[i]);
    } else if (dlopen(arguments.at(++i).c_str(), RTLD_NOW) == nullptr) {
      throw std::runtime_error(dlerror());
    }
  }

  // A child's exit does not unwind, so only this process removes it.
  const test::TempDir dir;
  std::set<std::string_view> done;
  bool right = true;
  for (const Row& row : kRows) {
    for (const std::string_view name : {row.ours, row.other}) {
      const std::string_view group = name.substr(0, name.find('/'));
      const bool is_wanted =
          wanted.empty() || std::any_of(wanted.begin(), wanted.end(),
                                        [&](auto& start) { return group.starts_with(start); });
      if (is_wanted && !group.empty() && done.insert(group).second)
        right &= RunGroup(group, dir / "figures");
    }
  }

  std::map<std::string, std::vector<double>> repetitions;
  std::ifstream figures(dir / "figures");
  double figure = 0;
  for (std::string name; figures >> name >> figure;) repetitions[name].push_back(figure);
  Results results;
  for (auto& [name, all] : repetitions) {
    std::sort(all.begin(), all.end());
    results[name] = all[all.size() / 2];
  }
  std::cerr << "\n";
  std::cout << Table(results);
  if (!chart.empty()) test::WriteFile(chart, Chart(results));
  return right ? 0 : 1;
}

}  // namespace
}  // namespace perftrack::bench

int main(int argc, char** argv) {
  std::string settings[] = {"--benchmark_repetitions=7", "--benchmark_min_time=0.05",
                            "--benchmark_enable_random_interleaving=true"};
  std::vector<char*> words{argv[0], settings[0].data(), settings[1].data(), settings[2].data()};
  words.insert(words.end(), argv + 1, argv + argc);
  int count = static_cast<int>(words.size());
  benchmark::Initialize(&count, words.data());
  return perftrack::bench::Main({words.begin() + 1, words.begin() + count});
}
