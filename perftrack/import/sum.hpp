#ifndef PERFTRACK_IMPORT_SUM_HPP_
#define PERFTRACK_IMPORT_SUM_HPP_

#include <chrono>
#include <map>
#include <perftrack/costs.hpp>
#include <perftrack/snapshot.hpp>
#include <string>
#include <utility>

namespace perftrack::importing {

using Femtoseconds = std::chrono::duration<double, std::femto>;

// All that one thread has read. Events that lack a cost are priced once every file is in, so
// that the cost they get does not depend on the order of reading.
class Sum {
 public:
  void Add(const Record& record) { builder_.Add(record); }
  void Add(std::span<const CallNode> call_tree) { builder_.Add(call_tree); }
  void Add(const Origin& origin);

  // Adds values, or calls that another tool timed in nanoseconds, which then stand for cycles.
  // How such calls nest is not known.
  void AddMeasured(std::string_view category, std::string_view key, Kind kind, Distribution values);

  // Adds a maximum or a ratio, as one value of its key.
  void AddNotAdditive(std::string_view category, std::string_view key, std::int64_t value);

  // Adds a snapshot from `host`, which is empty if unknown. Where it has neither a cost nor scopes
  // for the built-in Exceptions, Fields or Methods, they get the lowest typical cost on that host,
  // or else here.
  void AddAndPrice(const Snapshot& snapshot, const std::string& host);

  // Leaves the other empty.
  void Take(Sum& other);

  Snapshot Finish();

 private:
  struct Unpriced {
    SnapshotBuilder events;
    std::uint64_t cpu_ns = 0;  // They cannot have cost more.
  };

  CostModel CostsFor(const Snapshot& events, const std::string& host) const;

  SnapshotBuilder builder_;
  std::map<std::string, Unpriced> unpriced_;                               // By host.
  std::map<std::pair<std::string, std::string>, std::uint64_t> measured_;  // By host and category.
  bool has_nanosecond_clock_ = false;
};

}  // namespace perftrack::importing

#endif  // PERFTRACK_IMPORT_SUM_HPP_
