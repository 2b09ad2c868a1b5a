// The plain values that a snapshot is made of.
#ifndef PERFTRACK_RECORD_HPP_
#define PERFTRACK_RECORD_HPP_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <perftrack/distribution.hpp>
#include <perftrack/split.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace perftrack {

enum class Kind : std::uint8_t { kEvent, kValue, kTimer, kSampled };
constexpr Kind kKinds[] = {Kind::kEvent, Kind::kValue, Kind::kTimer, Kind::kSampled};

// "event", "value", "timer" or "sampled".
PERFTRACK_CXX_API std::string_view KindName(Kind kind);

// What values, timers and sampled scopes hold beyond a count. Every field adds up in a merge.
struct Measures {
  Distribution values{};        // For timers, the nanoseconds of each outermost call.
  std::uint64_t recursive = 0;  // Scopes: calls made while the key was already active.
  Int128 cycles = 0;            // Timers: total time in ticks of the recording clock.
  Int128 self_ns = 0;           // Scopes: time outside other scopes of their kind.
  Int128 estimate_ns = 0;       // Sampled scopes: estimated time of all calls.
  Int128 variance = 0;          // Sampled scopes: variance of that estimate, in ns squared.
  std::uint64_t open = 0;       // Scopes: calls that had not ended when the snapshot was taken.
  // Timers: their total time, less the sum of `values`. A call enters `values` whole when it ends,
  // so this is positive while one is open, and negative if part of one was before a reset.
  Int128 open_ns = 0;
  // Timers: calls from a tool that does not say how its timers nest. They have no self time.
  std::uint64_t unknown_nesting = 0;
  // Values: how many are maxima or ratios from another tool. Reports then leave out the sum.
  std::uint64_t not_additive = 0;

  friend bool operator==(const Measures&, const Measures&) = default;
};

// All that is known of one key in one module and context. The text and the context belong to the
// snapshot that the record came from; a snapshot that is given a record copies them.
struct PERFTRACK_CXX_API Record {
  std::string_view category{};
  std::string_view key{};
  std::uint64_t count = 0;  // Events, values or calls.
  Kind kind = Kind::kEvent;
  std::string_view module{};
  std::shared_ptr<const Measures> measures{};  // In a snapshot, null for events only.
  // The cost of all the events, or of a scope's calls at the user's price, in femtoseconds. It
  // leaves one bit to the next field, which keeps a record small.
  Int128 cost_fs : 127 = 0;
  // The key arrived past a limit, so some of its events are in "(other)".
  bool lower_bound : 1 = false;
  const Context* context = nullptr;  // Null if no further split was recorded. See PartOf.

  // The measured total of a timer, or the estimate for an event or a sampled scope; else 0.
  double Seconds() const;

  bool operator==(const Record& other) const;
};

// One path of nested scopes. Timers and sampled scopes have separate trees. A recursive call of a
// key higher up the path is a leaf, and what it calls hangs beside it.
struct PERFTRACK_CXX_API CallNode {
  static constexpr std::size_t kNoParent = SIZE_MAX;

  std::size_t parent = kNoParent;  // An index into the same tree, below this node's own.
  std::string_view category{};
  std::string_view key{};
  std::string_view module{};
  std::uint64_t calls = 0;
  Int128 self_ns = 0;
  Kind kind = Kind::kTimer;          // Or kSampled. A node has the kind of its parent.
  const Context* context = nullptr;  // It has no scope and no stack.

  bool operator==(const CallNode& other) const;
};

// One way in which a command ended under `perftrack run`.
struct Ending {
  int signal = 0;  // What killed it, or 0 if it exited.
  int status = 0;  // Its exit status, if it exited.
  std::uint64_t runs = 1;

  friend bool operator==(const Ending&, const Ending&) = default;
};

// The runs of one command on one host.
struct Process {
  std::string host{};
  std::vector<std::string> command{};
  std::uint64_t runs = 1;         // Those that recorded. A shell or make may have only endings.
  std::uint64_t wall_ns = 0;      // Of all the runs.
  std::vector<Ending> endings{};  // Known only for the command that `perftrack run` started.
  std::uint64_t resets = 0;       // How often they began their counts anew.

  friend bool operator==(const Process&, const Process&) = default;
};

enum class CostSource : std::uint8_t {
  kMeasured,  // The typical cost of a simple case, on the recording machine.
  kSet,       // By SetCost or CostModel::Set.
  kDlr,       // CostModel::Dlr().
  kFile,      // A costs file.
  kSameHost,  // Taken for a live file from another file of its host.
  kReader,    // The typical cost on the machine that read the file.
  kInPlace,   // Each event's own time, measured in the program. It differs from key to key.
};

// "measured", "set", "dlr", "file", "same-host", "reader" or "in-place".
PERFTRACK_CXX_API std::string_view CostSourceName(CostSource source);

// A cost per event that went into the records of a category: a range, after a merge.
struct Price {
  std::string category{};
  CostSource source = CostSource::kSet;
  std::string host{};  // Where it was measured, if it was.
  std::uint64_t lowest_fs = 0;
  std::uint64_t highest_fs = 0;

  friend bool operator==(const Price&, const Price&) = default;
};

// Where the records of a snapshot came from. In a snapshot each list is sorted and has no repeats.
struct Origin {
  std::vector<Process> processes{};
  std::vector<Price> prices{};
  std::vector<std::string> notices{};  // Sentences for the reader, such as that a limit was met.
  double slowest_clock = 0;            // In ticks per second; both 0 if no clock was read.
  double fastest_clock = 0;
  double timer_cost_ns = 0;  // Of one timer, taken out of those around it. A merge has the highest.
  // A merge has each of these if either part does.
  bool could_record = false;    // A counter was known to be in place, so no records mean a true 0.
  bool counts_missing = false;  // Some were lost. A notice says why.

  friend bool operator==(const Origin&, const Origin&) = default;
};

}  // namespace perftrack

#endif  // PERFTRACK_RECORD_HPP_
