// The lines of the table: what is compared with what, and the target.
#ifndef TESTS_BENCHMARKS_ROWS_HPP_
#define TESTS_BENCHMARKS_ROWS_HPP_

#include <string_view>

namespace perftrack::bench {

enum class Compare {
  kFaster,  // The other's time over ours is at least the target.
  kCost,    // Our time over the other's is at most the target.
  // These have no other. Our figure is at most the target.
  kBytes,
  kPercent,
  kTime,
};

struct Row {
  std::string_view work;
  std::string_view ours;
  std::string_view other;
  std::string_view other_name;
  Compare compare;
  double target;  // 0 for none.
};

using enum Compare;

// clang-format off
inline constexpr Row kRows[] = {
  {"Constant key", "constant-1/perftrack", "constant-1/tbb", "TBB thread-local", kFaster, 3},
  {"Constant key", "constant-1/perftrack", "constant-1/llvm", "LLVM Statistic", kFaster, 10},
  {"Constant key", "constant-1/perftrack", "constant-1/prometheus", "prometheus-cpp", kFaster, 0},
  {"Constant key, 2 threads", "constant-2/perftrack", "constant-2/tbb", "TBB thread-local", kFaster, 3},
  {"Constant key, 2 threads", "constant-2/perftrack", "constant-2/llvm", "LLVM Statistic", kFaster, 10},
  {"Constant key at -O0", "constant-1/O0", "constant-1/llvm", "LLVM Statistic", kFaster, 3},
  {"String, 64 keys", "strings-64/perftrack", "strings-64/absl", "private absl map", kFaster, 2},
  {"String, 4,096 keys", "strings-4096/perftrack", "strings-4096/absl", "private absl map", kFaster, 2},
  {"String, 64 keys, 2 threads", "strings-64-threads/perftrack", "strings-64-threads/tbb", "TBB hash map", kFaster, 10},
  {"String, 4,096 keys, 2 threads", "strings-4096-threads/perftrack", "strings-4096-threads/tbb", "TBB hash map", kFaster, 10},
  {"String, 1,000,000 keys", "strings-million/perftrack", "strings-million/absl", "private absl map", kFaster, 1.25},
  {"Key of four pieces", "pieces/perftrack", "pieces/tbb", "fmt into a TBB map", kFaster, 5},
  {"Value", "value/perftrack", "value/hdr", "HdrHistogram_c", kFaster, 2},
  {"Including note.hpp", "include/perftrack", "include/llvm", "LLVM Statistic.h", kFaster, 2},
  {"OCaml log, 1,000,000 lines", "ocaml/perftrack", "ocaml/gawk", "gawk", kFaster, 10},
  {"Tally of 10,000,000 lines", "lines/perftrack", "lines/gawk", "gawk", kFaster, 7.5},
  {"Merge of 1,000 files", "merge/perftrack", "merge/python", "Python", kFaster, 10},
  {"VM step, every opcode counted", "vm/counted", "vm/plain", "the plain VM", kCost, 1.10},
  {"VM step, sampled", "vm/sampled", "vm/plain", "the plain VM", kCost, 1.10},
  {"VM step, every opcode counted", "vm/counted", "vm/atomic", "shared atomics", kFaster, 0},
  {"Timed scope", "scope/timed", "scope/ticks", "two rdtsc", kCost, 1.25},
  {"Sampled scope", "scope/sampled", "scope/ticks", "two rdtsc", kCost, 0.15},
  {"Sampled estimate, 1,000 multiplications", "estimate/1000", "", "", kPercent, 5},
  {"Sampled estimate, 100 multiplications", "estimate/100", "", "", kPercent, 5},
  {"Sampled estimate, 25 multiplications", "estimate/25", "", "", kPercent, 5},
  {"Sampled estimate, 5 multiplications", "estimate/5", "", "", kPercent, 5},
  {"Tracking off", "constant-1/off", "constant-1/flag", "a load and a branch", kCost, 0},
  {"Snapshot and dump, 1,000,000 keys", "dump-million/perftrack", "dump-100k/perftrack", "100,000 keys", kCost, 13},
  {"Export as table", "export/table", "export/json", "JSON", kCost, 3},
  {"Export as csv", "export/csv", "export/json", "JSON", kCost, 3},
  {"Export as markdown", "export/markdown", "export/json", "JSON", kCost, 3},
  {"Export as html", "export/html", "export/json", "JSON", kCost, 3},
  {"Export as pprof", "export/pprof", "export/json", "JSON", kCost, 3},
  {"Export as folded", "export/folded", "export/json", "JSON", kCost, 3},
  {"Export as prometheus", "export/prometheus", "export/json", "JSON", kCost, 3},
  {"Memory for a key, beyond its text", "key-memory/perftrack", "", "", kBytes, 160},
  {"Memory for a thread with ten keys", "thread-memory/perftrack", "", "", kBytes, 16384},
  {"Memory for a thread that has ended", "churn-memory/perftrack", "", "", kBytes, 0},
  {"Added to the start of a C++ program", "start/cpp", "", "", kTime, 1e6},
  {"Added to the start of a C program", "start/c", "", "", kTime, 1e6},
  {"Constant key from C", "constant-1/c", "constant-1/perftrack", "the C++ macro", kCost, 0},
  {"Constant key by NoteEvent", "constant-1/function", "constant-1/perftrack", "the C++ macro", kCost, 0},
  {"String by NoteEvent", "strings-64/function", "strings-64/perftrack", "the C++ macro", kCost, 0},
  {"char pointer from C", "strings-64/c", "strings-64/pointer", "the C++ macro", kCost, 0},
  {"char pointer at -O0", "strings-64/O0", "strings-64/pointer", "at -O2", kCost, 0},
  {"printf key from C", "strings-64/printf", "strings-64/pointer", "a plain key", kCost, 0},
  {"Value from C", "value/c", "value/perftrack", "the C++ macro", kCost, 0},
  {"Timer from C", "scope/c", "scope/timed", "the C++ macro", kCost, 0},
  {"Values of random sign", "value/signed", "value/perftrack", "positive values", kCost, 0},
  {"Timer, 256 keys deep", "scope/deep", "scope/ticks", "two rdtsc", kCost, 0},
  {"Timer, 4,096 call paths", "scope/wide", "scope/ticks", "two rdtsc", kCost, 0},
  {"Timer, direct recursion", "scope/recursive", "scope/ticks", "two rdtsc", kCost, 0},
  {"1-byte keys", "one-byte/perftrack", "one-byte/absl", "private absl map", kFaster, 0},
  {"300-byte keys", "long/perftrack", "long/absl", "private absl map", kFaster, 0},
  {"Long type names", "types/perftrack", "types/absl", "private absl map", kFaster, 0},
  {"Integer keys", "integers/perftrack", "integers/absl", "private absl map", kFaster, 0},
  {"4,096 keys, uniform", "uniform-4096/perftrack", "uniform-4096/absl", "private absl map", kFaster, 0},
  {"1,000,000 keys, uniform", "uniform-million/perftrack", "uniform-million/absl", "private absl map", kFaster, 0},
  {"Every key new", "new-keys/perftrack", "new-keys/tbb", "TBB hash map", kFaster, 0},
  {"Every key past the limit", "past-limit/perftrack", "past-limit/tbb", "TBB hash map", kFaster, 0},
  {"String, 64 threads", "strings-64-crowd/perftrack", "strings-64-crowd/tbb", "TBB hash map", kFaster, 0},
  {"A short thread with ten keys", "churn/perftrack", "churn/plain", "an empty thread", kCost, 0},
};
// clang-format on

}  // namespace perftrack::bench

#endif  // TESTS_BENCHMARKS_ROWS_HPP_
