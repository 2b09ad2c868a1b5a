// Merging and importing files, against the scripts that people would write for it.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <perftrack/tools/load.hpp>
#include <random>
#include <set>

#include "tests/support/shell.hpp"

namespace perftrack::test {
namespace {

// Files to read, and what a reader must find in them.
struct Input {
  TempDir dir;
  std::filesystem::path path = dir / "input";
  std::size_t keys = 0;
  std::uint64_t total = 0;

  std::string Expected() const { return fmt::format("{} {}\n", keys, total); }
};

// Different words of 4 to 38 bytes.
std::vector<std::string> Words(std::size_t count, std::mt19937_64& random) {
  std::set<std::string> words;
  while (words.size() < count) {
    std::string word(4 + random() % 35, ' ');
    for (char& letter : word) letter = static_cast<char>('a' + random() % 26);
    words.insert(word);
  }
  std::vector<std::string> shuffled(words.begin(), words.end());
  std::shuffle(shuffled.begin(), shuffled.end(), random);
  return shuffled;
}

// 1,000 snapshots, each with a random 10,000 of the same 12,000 keys.
struct Snapshots : Input {
  Snapshots() {
    constexpr std::array kCategories{"Binding", "Compiler", "GC", "Rules"};
    std::mt19937_64 random(1);
    const auto words = Words(12'000, random);
    std::vector<Record> all;
    all.reserve(words.size());
    for (const auto& word : words) {
      all.push_back({kCategories[random() % kCategories.size()], word, 0, Kind::kEvent, "engine"});
    }
    keys = all.size();
    std::filesystem::create_directory(path);
    for (int file = 0; file < 1000; ++file) {
      std::shuffle(all.begin(), all.end(), random);
      const auto some = std::span(all).first(10'000);
      for (Record& record : some) total += record.count = 1 + (random() % 100'000 >> random() % 16);
      Save(Snapshot(some), path / fmt::format("{}.json", file));
    }
  }
};

// A real log, appended to itself until it has a million lines.
struct OcamlLog : Input {
  OcamlLog() {
    const std::string run = ReadFile(SOURCE_DIR "/tests/format_in/data/ocamlc.log");
    std::ofstream out(path);
    keys = 53;
    for (std::ptrdiff_t lines = 0; lines < 1'000'000;
         lines += std::count(run.begin(), run.end(), '\n')) {
      out << run;
      total += 88518;  // Its events, plus its other data lines.
    }
  }
};

// Ten million lines, drawn from 4,096 by Zipf's law.
struct Lines : Input {
  Lines() {
    std::mt19937_64 random(2);
    const auto words = Words(4096, random);
    std::vector<double> weights;
    for (std::size_t rank = 1; rank <= words.size(); ++rank) {
      weights.push_back(1 / static_cast<double>(rank));
    }
    std::discrete_distribution<std::size_t> zipf(weights.begin(), weights.end());
    std::ofstream out(path);
    keys = words.size();
    for (; total < 10'000'000; ++total) out << words[zipf(random)] << '\n';
  }
};

// Made when first needed, and shared by perftrack and its peer.
template <class Made>
const Input& Shared() {
  static const Made input;
  return input;
}

using GetInput = const Input& (*)();

template <class Read>
void Time(benchmark::State& state, const Input& input, Read read) {
  while (state.KeepRunning()) {
    if (read() != input.Expected()) return state.SkipWithError("wrong totals");
  }
}

void Perftrack(benchmark::State& state, GetInput get_input, const char* from) {
  const Input& input = get_input();
  Time(state, input, [&] {
    const Snapshot loaded = Load(input.path, {.from = from});
    std::uint64_t total = 0;
    for (const Record& record : loaded) total += record.count;
    return fmt::format("{} {}\n", loaded.size(), total);
  });
}

void Peer(benchmark::State& state, GetInput get_input, std::string_view program,
          std::string_view script) {
  if (Shell(fmt::format("command -v {}", program.substr(0, program.find(' ')))).status != 0) {
    return state.SkipWithError("the peer is not installed");
  }
  const Input& input = get_input();
  // The C locale is gawk's fastest.
  const std::string command =
      fmt::format("LC_ALL=C {} {}/{} {}", program, Quote(SOURCE_DIR "/tests/benchmarks/peers"),
                  script, Quote(input.path));
  Time(state, input, [&] { return Shell(command).out; });
}

template <class... Arguments>
void Register(const char* name, Arguments... arguments) {
  benchmark::RegisterBenchmark(name, arguments...)->UseRealTime()->Unit(benchmark::kMillisecond);
}

[[maybe_unused]] const bool kRegistered = [] {
  Register("merge/perftrack", Perftrack, Shared<Snapshots>, "");
  Register("merge/python", Peer, Shared<Snapshots>, "python3", "merge.py");
  Register("ocaml/perftrack", Perftrack, Shared<OcamlLog>, "ocaml");
  Register("ocaml/gawk", Peer, Shared<OcamlLog>, "gawk -f", "ocaml.awk");
  Register("lines/perftrack", Perftrack, Shared<Lines>, "lines");
  Register("lines/gawk", Peer, Shared<Lines>, "gawk -f", "lines.awk");
  return true;
}();

}  // namespace
}  // namespace perftrack::test
