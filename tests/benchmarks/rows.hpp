// The lines of the table: what is compared with what, and the target.
#ifndef TESTS_BENCHMARKS_ROWS_HPP_
#define TESTS_BENCHMARKS_ROWS_HPP_

#include <string_view>

namespace perftrack::bench {

enum class Compare {
  kFaster,  // The other's figure over ours is at least the target.
  kCost,    // Our figure over the other's is at most the target.
  kAtMost,  // Our figure is at most the target. Any other is only shown beside it.
};

enum class Unit { kNanoseconds, kBytes, kPercent };

struct Row {
  std::string_view work;
  std::string_view ours;
  std::string_view other;
  std::string_view other_name;
  Compare compare;
  double target;  // 0 for none.
  Unit unit = Unit::kNanoseconds;
};

using enum Compare;
using enum Unit;

// clang-format off
inline constexpr Row kRows[] = {
  {"Constant key", "constant-1/perftrack", "constant-1/tbb", "TBB thread-local", kFaster, 3},
  {"Constant key at -O0", "constant-1/O0", "constant-1/llvm", "LLVM Statistic", kFaster, 1.5},
  {"String, 64 keys", "strings-64/perftrack", "strings-64/absl", "private absl map", kFaster, 2.5},
  {"String, 4,096 keys", "strings-4096/perftrack", "strings-4096/absl", "private absl map", kFaster, 2.5},
  {"String, 64 keys, 2 threads", "strings-64-threads/perftrack", "strings-64-threads/absl", "private absl maps", kFaster, 2.5},
  {"String, 4,096 keys, 2 threads", "strings-4096-threads/perftrack", "strings-4096-threads/absl", "private absl maps", kFaster, 2.5},
  {"Type names of 50 bytes", "types/perftrack", "types/absl", "private absl map", kFaster, 2},
  {"Integer keys", "integers/perftrack", "integers/absl", "private absl map", kFaster, 1},
  {"String, 1,000,000 keys", "strings-million/perftrack", "strings-million/absl", "private absl map", kFaster, 1},
  {"Key of four pieces", "pieces/perftrack", "pieces/tbb", "fmt into a TBB map", kFaster, 8},
  {"Value", "value/perftrack", "value/hdr", "HdrHistogram_c", kFaster, 2},
  {"Timed scope", "scope/timed", "scope/ticks", "two rdtsc", kCost, 1.15},
  {"Sampled scope", "scope/sampled", "scope/ticks", "two rdtsc", kCost, 0.05},
  {"The observer's share of a core", "observer/perftrack", "", "", kAtMost, 2, kPercent},
  {"VM step, every opcode counted", "vm/counted", "vm/plain", "the plain VM", kCost, 1.10},
  {"VM step, with time per opcode", "vm/timed", "vm/plain", "the plain VM", kCost, 1.15},
  {"Sort with tracking off, constant key", "off/constant", "off/flag", "`if (flag) ++count`", kCost, 1.2},
  {"Sort with tracking off, run-time key", "off/pieces", "off/flag", "`if (flag) ++count`", kCost, 1.2},
  {"String, `--by thread`", "split/thread", "split/none", "no split", kCost, 1.02},
  {"String, `--by process`", "split/process", "split/none", "no split", kCost, 1.02},
  {"String, `--every 100ms`", "split/every", "split/none", "no series", kCost, 1.02},
  {"Constant key, `--by scope`", "split/scope", "split/none", "a string with no split", kCost, 1},
  {"Constant key, `--by stack`, ten frames", "split/stack", "split/backtrace", "glibc's backtrace", kCost, 1},
  {"Code for a site with a run-time key", "code/key", "code/llvm", "LLVM Statistic", kAtMost, 160, kBytes},
  {"Code for a site with four pieces", "code/pieces", "code/llvm", "LLVM Statistic", kAtMost, 200, kBytes},
  {"Code for a timed scope", "code/scope", "code/llvm", "LLVM Statistic", kAtMost, 300, kBytes},
  {"Code for a value", "code/value", "code/llvm", "LLVM Statistic", kAtMost, 300, kBytes},
  {"Compiling 200 sites, -O2 -g", "compile/perftrack", "compile/llvm", "LLVM Statistic", kCost, 2},
  {"Watch::Count among 500,000 keys", "watch/count", "watch/snapshot", "a snapshot", kCost, 0.05},
  {"OCaml log, 1,000,000 lines", "ocaml/perftrack", "ocaml/gawk", "gawk", kFaster, 20},
  {"Tally of 10,000,000 lines", "lines/perftrack", "lines/gawk", "gawk", kFaster, 15},
  {"Merge of 1,000 files", "merge/perftrack", "merge/python", "Python", kFaster, 17},
  {"Diff of two 1,000,000-key snapshots", "diff/perftrack", "diff/load", "loading them", kCost, 1.5},
  {"Tally of 5,000,000 distinct lines", "distinct/perftrack", "distinct/gawk", "gawk", kFaster, 2},
  {"Peak memory of that tally", "distinct/perftrack-memory", "distinct/gawk-memory", "gawk", kCost, 1, kBytes},
  {"Memory for an event key, beyond its text", "event-memory/perftrack", "", "", kAtMost, 160, kBytes},
  {"Memory for a timer key with one call", "timer-memory/perftrack", "", "", kAtMost, 500, kBytes},
  {"Memory for a key with 100 scattered values", "value-memory/perftrack", "", "", kAtMost, 2000, kBytes},
  {"Address space for a thread that times", "thread-space/perftrack", "", "", kAtMost, 512 << 10, kBytes},
  {"Memory for 200,000 timers on up to 40 threads", "all-memory/perftrack", "", "", kAtMost, 1 << 30, kBytes},
  {"Added to the start of a C++ program", "start/cpp", "", "", kAtMost, 1e6},
  {"Added to the start of a C program", "start/c", "", "", kAtMost, 1e6},

  // The rest have no target. They watch for cliffs.
  {"Constant key, 2 threads", "constant-2/perftrack", "constant-2/tbb", "TBB thread-local", kFaster, 0},
  {"Constant key with an amount", "constant-1/amount", "constant-1/perftrack", "one event", kCost, 0},
  {"Constant key from C", "constant-1/c", "constant-1/perftrack", "the C++ macro", kCost, 0},
  {"Constant key by NoteEvent", "constant-1/function", "constant-1/perftrack", "the C++ macro", kCost, 0},
  {"String by NoteEvent", "strings-64/function", "strings-64/perftrack", "the C++ macro", kCost, 0},
  {"char pointer from C", "strings-64/c", "strings-64/pointer", "the C++ macro", kCost, 0},
  {"char pointer at -O0", "strings-64/O0", "strings-64/pointer", "at -O2", kCost, 0},
  {"printf key from C", "strings-64/printf", "strings-64/pointer", "a plain key", kCost, 0},
  {"1-byte keys", "one-byte/perftrack", "one-byte/absl", "private absl map", kFaster, 0},
  {"300-byte keys", "long/perftrack", "long/absl", "private absl map", kFaster, 0},
  {"1,000,000 keys, uniform", "uniform-million/perftrack", "uniform-million/absl", "private absl map", kFaster, 0},
  {"String, 64 threads", "strings-64-crowd/perftrack", "strings-64-crowd/absl", "private absl maps", kFaster, 0},
  {"Every key new", "new-keys/perftrack", "new-keys/tbb", "TBB hash map", kFaster, 0},
  {"Every key past the limit", "past-limit/perftrack", "past-limit/tbb", "TBB hash map", kFaster, 0},
  {"String, `--by scope`", "split/scope-string", "split/none", "no split", kCost, 0},
  {"Value from C", "value/c", "value/perftrack", "the C++ macro", kCost, 0},
  {"Values of random sign", "value/signed", "value/perftrack", "positive values", kCost, 0},
  {"Timer from C", "scope/c", "scope/timed", "the C++ macro", kCost, 0},
  {"Sampled scope from C", "scope/sampled-c", "scope/sampled", "the C++ macro", kCost, 0},
  {"Timer at -O0", "scope/timed-O0", "scope/timed", "at -O2", kCost, 0},
  {"Sampled scope at -O0", "scope/sampled-O0", "scope/sampled", "at -O2", kCost, 0},
  {"Value at -O0", "value/O0", "value/perftrack", "at -O2", kCost, 0},
  {"Timer, 256 keys deep", "scope/deep", "scope/ticks", "two rdtsc", kCost, 0},
  {"Timer, 4,096 call paths", "scope/wide", "scope/ticks", "two rdtsc", kCost, 0},
  {"Timer, direct recursion", "scope/recursive", "scope/ticks", "two rdtsc", kCost, 0},
  {"Sampled scope, two parents in turn", "scope/sampled-parents", "scope/ticks", "two rdtsc", kCost, 0},
  {"Sampled scope, direct recursion", "scope/sampled-recursive", "scope/ticks", "two rdtsc", kCost, 0},
  {"VM step, every opcode counted", "vm/counted", "vm/atomic", "shared atomics", kFaster, 0},
  {"VM step, with PERFTRACK_VM_STEP", "vm/stepped", "vm/plain", "the plain VM", kCost, 0},
  {"Including note.hpp", "include/perftrack", "include/llvm", "LLVM Statistic.h", kFaster, 0},
  {"A short thread with ten keys", "churn/perftrack", "churn/plain", "an empty thread", kCost, 0},
  {"Memory for a thread with ten keys", "thread-memory/perftrack", "", "", kAtMost, 0, kBytes},
  {"Memory for a thread that has ended", "churn-memory/perftrack", "", "", kAtMost, 0, kBytes},
  {"Snapshot and dump, 1,000,000 keys", "dump-million/perftrack", "dump-100k/perftrack", "100,000 keys", kCost, 0},
  {"`perftrack report`, 1,000,000 keys", "command/report", "command/report-small", "100,000 keys", kCost, 0},
  {"The same, `--by thread`", "command/by", "command/by-small", "100,000 keys", kCost, 0},
  {"The same, `--group` and `--per`", "command/group", "command/group-small", "100,000 keys", kCost, 0},
  {"`perftrack diff`, 1,000,000 keys", "command/diff", "command/diff-small", "100,000 keys", kCost, 0},
  {"`perftrack run` of `echo`", "command/run", "command/shell", "`echo` alone", kCost, 0},
  {"Export as table", "export/table", "export/json", "JSON", kCost, 0},
  {"Export as csv", "export/csv", "export/json", "JSON", kCost, 0},
  {"Export as markdown", "export/markdown", "export/json", "JSON", kCost, 0},
  {"Export as html", "export/html", "export/json", "JSON", kCost, 0},
  {"Export as pprof", "export/pprof", "export/json", "JSON", kCost, 0},
  {"Export as folded", "export/folded", "export/json", "JSON", kCost, 0},
  {"Export as prometheus", "export/prometheus", "export/json", "JSON", kCost, 0},
};
// clang-format on

}  // namespace perftrack::bench

#endif  // TESTS_BENCHMARKS_ROWS_HPP_
