// Version 1 of the live file, which release 0.1.0 writes. This layout never changes.
//
// After the header comes a chain of blocks, each holding entries that one thread appended. Fields
// named `unused` were of use to the writer only.
#ifndef PERFTRACK_IMPORT_LIVE_V1_LAYOUT_HPP_
#define PERFTRACK_IMPORT_LIVE_V1_LAYOUT_HPP_

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace perftrack::importing::live_v1 {

constexpr std::string_view kMagic("perftrack live\n\0", 16);

// The key that stood for all those past the limit.
constexpr std::string_view kOverflowKey = "(other)";

enum Flag : std::uint8_t {
  kKeyLimitMet = 1,
  kNodeLimitMet = 2,
  kFileIncomplete = 4,
  kEventsDropped = 8,
};

struct Header {
  char magic[16];
  std::uint32_t version;
  std::uint32_t flags;
  std::uint64_t size;   // Of the whole file.
  std::uint32_t epoch;  // Rises at each reset.
  std::uint32_t command_size;
  std::uint64_t max_keys;
  std::uint64_t started_ns;
  std::uint64_t seen_ns;
  double slowest_clock;
  double fastest_clock;
  char host[72];
  char command[3944];  // Each argument ends in a zero byte.
};

struct Block {
  std::uint32_t size;  // With this header; a multiple of 64. 0 ends the chain.
  std::uint32_t used;  // By the entries that follow.
};

enum Type : std::uint8_t {
  kPrivate = 1,
  kModule,
  kCell,
  kExcess,
  kValues,
  kTimer,
  kSampler,
  kOctave,
  kNode,
  kCost,
  kCounters,
  kCounterName,
};

// The start of every entry.
struct Entry {
  std::uint16_t type;
  std::uint16_t words;  // The entry's size, in units of 8 bytes.
  std::uint32_t id;     // Of the key that it belongs to, unless its type says otherwise.

  std::size_t size() const { return std::size_t{words} * 8; }
};

struct Counter {
  std::uint64_t count;
  std::uint64_t baseline;  // The count at the last reset.
};

// The id is the module's. Its name follows.
struct Module {
  Entry entry;
  std::uint64_t name_size;
};

// One key in one thread.
struct Cell {
  Entry entry;
  std::uint64_t baseline;  // This and `count` are for events only.
  std::uint32_t unused_hash;
  std::uint16_t text_at;  // The category and then the key start this far into the cell.
  std::uint16_t category_size;
  std::uint16_t key_size;
  std::uint8_t unused[3];
  std::uint8_t kind;
  std::uint16_t module;
  std::uint64_t count;
};

// Events that would have taken their cell past 2^63.
struct Excess {
  Entry entry;
  std::uint32_t epoch;
  std::uint64_t count;
  std::uint64_t unused;
};

// What follows `epoch` is stale unless that is the header's.
struct Values {
  Entry entry;
  Counter calls;  // For scopes, those that were not recursive.
  std::uint32_t epoch;
  std::uint32_t sum_version;  // Its lowest bit picks the copy of the sum that is whole.
  std::int64_t min;
  std::int64_t max;
  std::uint64_t unused_span;
  std::uint64_t sums[2][2];  // Low word first.
  std::int64_t newest;       // Not in any octave yet.
  std::uint64_t has_newest;
  std::uint64_t unused[66];
};

struct Timer {
  Values values;
  Counter recursive;
  std::uint64_t cycles;
  std::uint64_t unused[4];
};

struct Sampler {
  Values values;
  std::uint64_t unused_readings[4];
  Counter recursive;
  // Sums over the timed calls, each of duration d and standing for w calls. "ww" is w(w-1).
  double w, wd, ww, wwd, wwdd;
  std::uint64_t unused[7];
};

// The buckets of one octave of values: 64, and one more where a report's row ends inside a bucket.
struct Octave {
  Entry entry;
  std::uint32_t epoch;
  std::uint8_t shift;
  std::uint8_t first;     // The octave's smallest magnitude, shifted: 0 or 64.
  std::uint8_t negative;  // The magnitudes are ~value.
  std::uint64_t unused;
  std::uint64_t counts[65];
};

struct Node {
  Entry entry;
  std::uint32_t id;      // Never 0.
  std::uint32_t parent;  // An earlier node, or 0.
  Counter calls;
  Counter self_ns;
};

// The category's name follows.
struct Cost {
  Entry entry;
  std::uint64_t femtoseconds;
  std::uint64_t name_size;
};

// A thread's counts of constant keys. `size` counts follow, then as many baselines.
struct Counters {
  Entry entry;
  std::uint64_t size;
  std::uint64_t unused;
};

// The id is an index into every Counters. The module, category and key counted there follow.
struct CounterName {
  Entry entry;
  std::uint16_t module_size;
  std::uint16_t category_size;
  std::uint32_t key_size;
};

static_assert(sizeof(Header) == 4096 && sizeof(Cell) == 40 && sizeof(Node) == 48 &&
              sizeof(Octave) == 544 && sizeof(Timer) == 688 && sizeof(Sampler) == 776);

}  // namespace perftrack::importing::live_v1

#endif  // PERFTRACK_IMPORT_LIVE_V1_LAYOUT_HPP_
