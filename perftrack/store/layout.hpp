// The layout of a process's counts, the same in memory and in a live file: see docs/live-file.md.
//
// A store is a chain of blocks. Each block has one writer, which appends items to it and then
// publishes them by a release store of `used`. Nothing moves, and readers take no lock. A pointer
// in an item is an address in the writing process, which View::Follow turns into the reader's.
#ifndef PERFTRACK_STORE_LAYOUT_HPP_
#define PERFTRACK_STORE_LAYOUT_HPP_

#include <perftrack/detail/abi.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace perftrack::store {

constexpr std::string_view kMagic("perftrack live\n\0", 16);
constexpr std::uint32_t kVersion = 2;

// A figure that only rises. A reset moves the baseline, so it never races with the writer.
struct Counter {
  std::uint64_t baseline;
  std::uint64_t count;
};

enum Flags : std::uint32_t {
  kKeyLimitMet = 1,
  kMemoryLimitMet = 2,
  kSystemRefusedMemory = 4,
  kFileIncomplete = 8,  // The file could not grow, and later items are in memory only.
  kNoObserver = 16,
  kScopesOverlapped = 32,    // A sampled scope ended out of turn, or never.
  kRealTicks = 64,           // The clock is not one that the program gave.
  kDoubtfulRecursion = 128,  // A timer seemed to be inside one of its key that a coroutine holds.
  kSplitLimitMet = 256,
};

// What the observer has done. Its times are nanoseconds.
struct Observations {
  Counter elapsed;      // What all its looks stand for.
  Counter squares;      // Of the time that each stands for, in square microseconds.
  Counter thread_time;  // `elapsed`, once for each thread that it looked at.
  Counter late;         // The part of `thread_time` by which the looks were late.
};

struct alignas(64) Header {
  char magic[16];
  std::uint32_t version;
  std::uint32_t flags;
  std::uint64_t size;         // Of the whole file.
  std::uint32_t resets;       // How many there have been.
  std::uint32_t clock_epoch;  // Frames that began under another have no time.
  std::uint64_t max_keys;
  std::uint64_t max_memory;
  std::uint64_t started_ns;  // On the monotonic clock: the process's start, or its last reset.
  std::uint64_t seen_ns;     // When it was last known to run.
  std::uint64_t base_ns;     // One moment on that clock and on the timers' own.
  std::uint64_t base_ticks;
  double ticks_per_second;
  double slowest_clock;  // Since the last reset.
  double fastest_clock;
  double timer_cost_ns;
  Counter dropped;  // Calls of macros that had no memory to be counted in.
  Counter untimed;  // Timers that were counted, but could not be timed.
  Observations observations;
  std::uint64_t matched;  // A bit for each name in the Choice that has matched a category.
  std::uint32_t pid;
  std::uint32_t command_size;
  char host[72];
  char command[3944];    // Each argument ends in a zero byte.
  std::uint32_t splits;  // A bit for each perftrack::Split that PERFTRACK_BY names.
  std::uint32_t rank;    // Its MPI rank plus one, or 0.
};

struct Block {
  std::uint32_t size;  // With this header; a multiple of 64. 0 ends the chain.
  std::uint32_t used;  // By the items that follow.
  const Block* address;
};

enum class Type : std::uint16_t {
  kModule = 1,
  kCost,
  kChoice,
  kSlotName,
  kThread,
  kSlots,
  kCell,
  kBody,
  kExcess,
  kLog,
  kBuckets,
  kOctave,
  kNode,
  kObservedNode,
  kFrame,
  kBinary,
  kStack,
  kThreadName,
  // A bare Item at the start of each further block of a numbered thread. Its id is that number.
  kOwner,
};

// The start of every item.
struct Item {
  Type type;
  std::uint16_t words;  // The item's size, in units of 8 bytes.
  std::uint32_t id;     // Of the key that it belongs to, unless its type says otherwise.
};

constexpr std::uint32_t kNoKey = 0;
constexpr std::uint32_t kFillerKey = UINT32_MAX;
constexpr std::uint32_t kNoScope = UINT32_MAX - 1;

// The part of an item by which its thread's hash table finds it.
struct Link {
  std::uint32_t hash;
  std::uint32_t key;
  std::uint64_t tag;
};

// All that tells one key from another but its text.
struct Label {
  std::uint16_t module : 12;
  std::uint16_t kind : 2;
  std::uint16_t built_in : 1;  // The category was one of perftrack::Categories.
  std::uint16_t function : 1;  // The key is a function's name, a zero byte, and its file.

  friend bool operator==(const Label&, const Label&) = default;
};

struct Name {
  Label label;
  std::string_view category;
  std::string_view key;
  // A stack's id above a scope's key id, each 0 if it is not known. Without those splits it is 0.
  std::uint64_t context = 0;

  friend bool operator==(const Name&, const Name&) = default;
};

// A Name in an item. The key and then the category start `text_at` bytes into the item. The
// context follows them, unless it is 0.
struct StoredName {
  Label label;
  std::uint16_t text_at;
  std::uint16_t key_size : 15;
  std::uint16_t has_context : 1;
  std::uint16_t category_size : 15;
  // Set in the first cell of a key that got its name only after a limit was met. Its first uses are
  // in "(other)".
  std::uint16_t late : 1;
};

// An item that says something of the whole process, and has its text in `name.key`:
//   kModule    the name of module `id`
//   kCost      a category that costs `number` femtoseconds for each event
//   kChoice    the value of PERFTRACK, if that chooses categories
//   kSlotName  the whole name of the key that slot `id` counts
//   kBinary    the path of binary `id`, with os::BuildOf as the category
struct Fact {
  Item item;
  StoredName name;
  std::uint64_t number;
};

// One key as one site of one thread gives it. The bytes of the site's varying pieces follow.
struct Cell {
  Item item;
  StoredName name;
  Counter events;  // For the other kinds, `count` is the key's target.
  Link link;
};

// A thread's slots. `capacity` words follow, then as many baselines. When a larger item takes over,
// this one keeps what it has counted.
struct Slots {
  Item item;
  std::uint64_t capacity;
  perftrack_slots shared;
};

// What the count or the sum of a key leaves out.
struct Excess {
  Item item;
  Link link;
  Counter high;  // Events that would have taken a cell past 2^63, in units of 2^32.
  Counter low;
  double rounded_off;
  double rounded_off_baseline;
};

// A key's first values, as they came. They follow.
struct Log {
  Item item;
  Counter size;
};

struct Octave {
  Item item;
  std::uint32_t first;     // The octave's smallest magnitude, shifted: 0 or 64.
  std::uint32_t negative;  // The magnitudes are ~value.
  perftrack_octave shared;
  std::uint64_t baselines[65];
};

struct Range {
  std::int64_t min;
  std::int64_t max;
};

// The rest of the values, for a key that has many.
struct Buckets {
  Item item;
  std::uint64_t resets;  // The min and max start afresh at the first value after each reset.
  std::int64_t max;
  Range earlier_range;
  // The sum is kept as its low word, and as its multiple of 2^62. They overlap by two bits, so a
  // reader gets the true sum even between the writer's two stores.
  std::int64_t sum_high;
  std::uint64_t sum_baseline[2];
  std::uint64_t has_newest;  // It is the first `newest`, and so becomes 1.
  perftrack_buckets shared;
  perftrack_octave* negative_octaves[64];
};

inline __int128_t SumOf(std::int64_t high, std::uint64_t low) {
  const __int128_t near = __int128_t{high} << 62;
  return near + static_cast<std::int64_t>(low - static_cast<std::uint64_t>(near));
}

// What one thread has of a value or a scope, whichever sites give it.
struct Body {
  Item item;
  Link link;
  perftrack_body shared;
  const Cell* cell;
  Log* log;
  Counter ns;  // For a timer, the total of its outermost calls.
  Counter ticks;
  std::uint64_t has_path;
};

enum class Role : std::uint8_t {
  kRoot,
  kPath,
  // Past the limit on paths, a call is counted in one node for its key, which is in no path. Its
  // time also goes to a filler, which stands for all that was left out below its parent.
  kFolded,
  kFiller,
  kSteps,  // Counts the steps of PERFTRACK_SAMPLE_INDEXED that have no slot. It is in no path.
};

// A path of nested scopes in one thread.
struct Node {
  Item item;
  Link link;
  perftrack_mark mark;
  std::uint64_t calls_baseline;
  Counter self_ns;
  Node* parent;
  Body* body;
  std::uint16_t depth;
  Role role;
  // Its key is in the path above. It has no children: they go to its parent.
  std::uint8_t recursive;
  std::uint32_t more_tasks;  // Of a sampled scope: its open calls in other coroutines or fibers.
};

// A node of the observer's own, with the doubt about its time.
struct ObservedNode {
  Node node;
  Counter squares;  // Of the time that each look stood for, in square microseconds.
  Counter late_ns;
};

// The frames follow, from the innermost: each is its binary's id above its offset there, or 0.
struct Stack {
  static constexpr unsigned kBinaryShift = 48;
  static constexpr std::uint64_t kDeeper = UINT64_MAX;  // Stands for the frames past the limit.
  // The id for an event that interrupted the unwinding for another.
  static constexpr std::uint32_t kInterrupted = UINT32_MAX;

  Item item;
  Link link;
};

// Its id is the thread's number.
struct ThreadName {
  Item item;
  std::uint64_t bytes[2];
};

// The start of a shard. Its id is its thread's number, or 0 if threads are not told apart.
struct Thread {
  Item item;
  perftrack_thread shared;
  std::uint64_t timer_ticks;  // What its timers have cost so far.
  Node root;
  Node resting;  // Takes the root's place as the mark, to have the next scope wake the observer.
};

// The time of an open call that the last reset has already added to the baselines. The counters
// must get this much even if the call is dropped, or they would stay below their baselines.
struct Credit {
  std::uint64_t serial;  // Of that call.
  std::uint64_t owed;    // 1 if another thread has ended it, and the counters still lack this.
  std::uint64_t ticks;
  std::uint64_t ns;
  std::uint64_t self_ns;
};

// One open call of a timer.
struct Frame {
  Item item;
  std::uint64_t serial;  // 0 once it has ended. Its top 16 bits are the clock's epoch.
  std::uint64_t start;   // In ticks, less the thread's `timer_ticks`.
  std::uint64_t inner_ns;
  Node* node;
  Node* path;  // The parent of the calls inside it.
  Frame* outer;
  std::uint64_t outer_serial;  // 0 if the outer call cannot end first.
  Thread* thread;
  Credit credit;
};

constexpr unsigned kEpochShift = 48;

constexpr auto kAcquire = std::memory_order_acquire;
constexpr auto kRelease = std::memory_order_release;

// Every access to a field that another thread or process may be using goes through these.
template <class T>
T Load(const T& field, std::memory_order order = std::memory_order_relaxed) {
  return std::atomic_ref<T>(const_cast<T&>(field)).load(order);
}

template <class T>
void Store(const T& field, std::type_identity_t<T> value,
           std::memory_order order = std::memory_order_relaxed) {
  std::atomic_ref<T>(const_cast<T&>(field)).store(value, order);
}

inline Credit CreditOf(const Frame& frame) {
  const Credit& credit = frame.credit;
  return {Load(credit.serial, std::memory_order_seq_cst), Load(credit.owed), Load(credit.ticks),
          Load(credit.ns), Load(credit.self_ns)};
}

inline std::size_t SizeOf(const Item& item) { return std::size_t{item.words} * 8; }

// The words that follow a Slots, a Log or a Stack.
template <class T>
std::uint64_t* WordsAfter(const T& fixed) {
  return reinterpret_cast<std::uint64_t*>(const_cast<T*>(&fixed) + 1);
}

inline std::size_t CapacityOf(const Log& log) { return (SizeOf(log.item) - sizeof log) / 8; }

inline std::span<const std::uint64_t> FramesOf(const Stack& stack) {
  return {WordsAfter(stack), (SizeOf(stack.item) - sizeof stack) / 8};
}

inline std::size_t SizeOf(const Name& name) {
  return name.key.size() + name.category.size() + (name.context != 0 ? sizeof name.context : 0);
}

// Of a Cell or a Fact.
template <class T>
Name NameOf(const T& named) {
  const char* key = reinterpret_cast<const char*>(&named) + named.name.text_at;
  const char* category = key + named.name.key_size;
  Name name{named.name.label, {category, named.name.category_size}, {key, named.name.key_size}};
  if (named.name.has_context != 0)
    std::memcpy(&name.context, category + name.category.size(), sizeof name.context);
  return name;
}

template <class T>
void WriteName(T& named, std::size_t text_at, const Name& name) {
  named.name = {name.label,
                static_cast<std::uint16_t>(text_at),
                static_cast<std::uint16_t>(name.key.size()),
                name.context != 0,
                static_cast<std::uint16_t>(name.category.size()),
                0};
  char* end = std::copy(
      name.category.begin(), name.category.end(),
      std::copy(name.key.begin(), name.key.end(), reinterpret_cast<char*>(&named) + text_at));
  if (name.context != 0) std::memcpy(end, &name.context, sizeof name.context);
}

// The object that has `member` at `offset`.
template <class Whole>
Whole* Around(const void* member, std::size_t offset) {
  return reinterpret_cast<Whole*>(reinterpret_cast<std::uintptr_t>(member) - offset);
}

static_assert(sizeof(Header) == 4288 && sizeof(Fact) == 24 && sizeof(Cell) == 48 &&
                  sizeof(Excess) == 72 && sizeof(Octave) == 1072 && sizeof(Buckets) == 1128 &&
                  sizeof(Body) == 104 && sizeof(Node) == 96 && sizeof(Thread) == 224 &&
                  sizeof(Frame) == 112,
              "A new layout needs a new kVersion, and a reader for the old one.");

}  // namespace perftrack::store

#endif  // PERFTRACK_STORE_LAYOUT_HPP_
