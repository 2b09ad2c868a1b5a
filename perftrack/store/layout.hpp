// The layout of a process's counts, the same in memory and in a live file: see docs/live-file.md.
//
// A store is a chain of blocks. Each block has one writer, which appends records to it and then
// publishes them by a release store of `used`. Nothing moves, and readers take no lock.
#ifndef PERFTRACK_STORE_LAYOUT_HPP_
#define PERFTRACK_STORE_LAYOUT_HPP_

#include <perftrack/detail/targets.h>

#include <atomic>
#include <cstdint>
#include <string_view>

namespace perftrack::store {

constexpr std::string_view kMagic("perftrack live\n\0", 16);
constexpr std::uint32_t kVersion = 1;

enum Flags : std::uint32_t {
  kKeyLimitMet = 1,
  kNodeLimitMet = 2,
  kFileIncomplete = 4,  // The file could not grow, and later records are in memory only.
  kEventsDropped = 8,
};

struct Header {
  char magic[16];
  std::uint32_t version;
  std::uint32_t flags;
  std::uint64_t size;  // Of the whole file.
  std::uint32_t epoch;
  std::uint32_t command_size;
  std::uint64_t max_keys;
  std::uint64_t started_ns;  // On the monotonic clock: the process's start, or its last reset.
  std::uint64_t seen_ns;     // When it was last known to run.
  double slowest_clock;
  double fastest_clock;
  char host[72];
  char command[3944];  // Each argument ends in a zero byte.
};

struct Block {
  std::uint32_t size;  // With this header; a multiple of 64. 0 ends the chain.
  std::uint32_t used;  // By the records that follow.
};

enum class Type : std::uint16_t {
  kPrivate = 1,  // Of use to its writer only.
  kModule,
  kCell,
  kExcess,
  kValues,
  kTimer,
  kSampler,
  kPage,
  kNode,
  kCost,
  kCounters,
  kPlace,
};

// `record.key` is the module's id, and the name follows. Each shard names the modules it uses.
struct Module {
  perftrack_record record;
  std::uint64_t name_size;
};

// Events that would have taken their cell past 2^63.
struct Excess {
  perftrack_record record;
  std::uint32_t epoch;
  std::uint64_t count;     // Since the reset that began `epoch`.
  std::uint64_t lifetime;  // Both saturate.
};

struct Timer;

struct Node {
  perftrack_record record;
  std::uint32_t id;      // Never 0.
  std::uint32_t parent;  // An earlier node of the same shard, or 0.
  perftrack_counter calls;
  perftrack_counter self_ns;
};

struct Timer {
  perftrack_values values;
  perftrack_counter recursive;
  std::uint64_t cycles;  // Emptied together with `values`.
  // The rest is for its writer.
  void** active;  // The key's outermost frame on this thread, shared by all modules.
  const Node* last_parent;
  Node* last_node;
  const perftrack_cell* cell;
};

// Sums over the timed calls, each of duration d and standing for w calls.
struct Weights {
  double w, wd;          // For the mean.
  double ww, wwd, wwdd;  // With w(w-1), for its variance.
};

struct Sampler {
  perftrack_sampler shared;
  perftrack_counter recursive;
  Weights weights;  // Emptied together with the values.
  // The rest is for its writer.
  std::uint64_t period;      // The next timed call stands for this many.
  std::uint64_t period_end;  // The last of those calls.
  std::uint64_t last_call;   // The last timed call, and when it ended.
  std::uint64_t last_end;
  std::uint64_t reading_cost;
  std::uint64_t random;
  std::uint32_t timing_epoch;
};

// The category's name follows.
struct Cost {
  perftrack_record record;
  std::uint64_t femtoseconds;
  std::uint64_t name_size;
};

// A shard's array of counters. `size` counts follow, then as many baselines. When a larger array
// takes over, this one keeps what it has counted.
struct Counters {
  perftrack_record record;
  std::uint64_t size;
  perftrack_counters shared;
};

// The key of the counters at index `record.key`. Its module, category and key follow.
struct Place {
  perftrack_record record;
  std::uint16_t module_size;
  std::uint16_t category_size;
  std::uint32_t key_size;
};

inline std::uint64_t* CountsOf(const Counters& counters) {
  return reinterpret_cast<std::uint64_t*>(const_cast<Counters*>(&counters) + 1);
}

constexpr auto kAcquire = std::memory_order_acquire;

// Every access to a field that another thread or process may be using goes through these.
template <class T>
T Load(const T& field, std::memory_order order = std::memory_order_relaxed) {
  return std::atomic_ref<T>(const_cast<T&>(field)).load(order);
}

template <class T>
void Store(T& field, std::type_identity_t<T> value,
           std::memory_order order = std::memory_order_relaxed) {
  std::atomic_ref<T>(field).store(value, order);
}

inline std::string_view CategoryOf(const perftrack_cell& cell) {
  return {reinterpret_cast<const char*>(&cell) + cell.text_at, cell.category_size};
}

inline std::string_view KeyOf(const perftrack_cell& cell) {
  return {CategoryOf(cell).data() + cell.category_size, cell.key_size};
}

// The parts of a perftrack_tag.
constexpr unsigned kModuleShift = 16;
inline std::uint32_t ModuleOf(const perftrack_cell& cell) { return cell.tag >> kModuleShift; }
inline unsigned KindOf(const perftrack_cell& cell) { return cell.tag >> 8 & 0xff; }

// The text that follows a Module or a Cost.
template <class Named>
std::string_view NameOf(const Named& named) {
  return {reinterpret_cast<const char*>(&named + 1), named.name_size};
}

static_assert(sizeof(Header) == 4096 && sizeof(perftrack_cell) == 40 && sizeof(Node) == 48 &&
                  sizeof(perftrack_page) == 544 && sizeof(Timer) == 688 && sizeof(Sampler) == 776,
              "A new layout needs a new kVersion, and a reader for the old one.");

}  // namespace perftrack::store

#endif  // PERFTRACK_STORE_LAYOUT_HPP_
