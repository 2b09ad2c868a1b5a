// Merging and importing files, against the scripts that people would write for it.
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <perftrack/tools/load.hpp>
#include <random>
#include <set>

#include "tests/benchmarks/harness.hpp"
#include "tests/support/shell.hpp"

namespace perftrack::bench {
namespace {

using test::Quote;
using test::Shell;

// Files to read, and what a reader must find in them.
struct Input {
  test::TempDir dir;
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
    const std::string run = test::ReadFile(SOURCE_DIR "/tests/format_in/data/ocamlc.log");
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

// Five million lines of about 30 bytes that all differ, in no order.
struct DistinctLines : Input {
  DistinctLines() {
    std::ofstream out(path);
    keys = 5'000'000;
    // An odd factor maps different numbers to different numbers.
    for (; total < keys; ++total) out << "GET /item/" << total * 0x9e3779b97f4a7c15 << '\n';
  }
};

// Made when first needed, and shared by perftrack and its peer.
template <class Made>
const Input& Shared() {
  static const Made input;
  return input;
}

using GetInput = const Input& (*)();

// Reads the input, and returns whether it found what is there.
using Reader = std::function<bool(const Input& input)>;

Reader Perftrack(const char* from) {
  return [from](const Input& input) {
    const Snapshot loaded = Load(input.path, {.from = from});
    std::uint64_t total = 0;
    for (const Record& record : loaded) total += record.count;
    return loaded.size() == input.keys && total == input.total;
  };
}

// Null if the program is not installed. The C locale is gawk's fastest.
Reader Peer(std::string_view program, std::string_view script) {
  if (Shell(fmt::format("command -v {}", program.substr(0, program.find(' ')))).status != 0) {
    return nullptr;
  }
  return [=](const Input& input) {
    return Shell(fmt::format("LC_ALL=C {} {}/{} {}", program,
                             Quote(SOURCE_DIR "/tests/benchmarks/peers"), script,
                             Quote(input.path)))
               .out == input.Expected();
  };
}

void AddReader(const std::string& name, GetInput get_input, const Reader& read, int runs) {
  if (!read) return;
  AddFigure(name, [=] {
    const Input& input = get_input();
    return Fastest(runs, [&] { Require(read(input)); });
  });
}

struct Usage {
  double ns = 0;
  double peak_bytes = 0;
};

// In a child, so that the peak is this reader's alone.
Usage ReadInChild(const Input& input, const Reader& read) {
  rusage usage{};
  const double ns = Nanoseconds([&] {
    const pid_t child = fork();
    if (child == 0) _exit(read(input) ? 0 : 1);
    int status = 1;
    Require(child > 0 && wait4(child, &status, 0, &usage) == child && status == 0);
  });
  return {ns, 1024 * static_cast<double>(usage.ru_maxrss)};
}

// Two figures from one run.
void AddTimeAndMemory(const std::string& name, GetInput get_input, const Reader& read) {
  if (!read) return;
  const auto usage = [=, measured = std::make_shared<Usage>()] {
    if (measured->ns == 0) *measured = ReadInChild(get_input(), read);
    return *measured;
  };
  AddFigure(name, [=] { return usage().ns; });
  AddFigure(name + "-memory", [=] { return usage().peak_bytes; });
}

const Registration kImport([] {
  const Reader gawk_lines = Peer("gawk -f", "lines.awk");
  AddReader("merge/perftrack", Shared<Snapshots>, Perftrack(""), 3);
  AddReader("merge/python", Shared<Snapshots>, Peer("python3", "merge.py"), 1);
  AddReader("ocaml/perftrack", Shared<OcamlLog>, Perftrack("ocaml"), 3);
  AddReader("ocaml/gawk", Shared<OcamlLog>, Peer("gawk -f", "ocaml.awk"), 3);
  AddReader("lines/perftrack", Shared<Lines>, Perftrack("lines"), 3);
  AddReader("lines/gawk", Shared<Lines>, gawk_lines, 3);
  AddTimeAndMemory("distinct/perftrack", Shared<DistinctLines>, Perftrack("lines"));
  AddTimeAndMemory("distinct/gawk", Shared<DistinctLines>, gawk_lines);
});

}  // namespace
}  // namespace perftrack::bench
