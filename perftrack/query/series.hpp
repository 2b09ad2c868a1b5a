#ifndef PERFTRACK_QUERY_SERIES_HPP_
#define PERFTRACK_QUERY_SERIES_HPP_

#include <chrono>
#include <map>
#include <perftrack/snapshot.hpp>

namespace perftrack::query {

// Builds a series from readings of running processes. A reading only says when things happened.
// What happened is settled by each process's last figures, so the series adds up to those.
class SeriesBuilder {
 public:
  // Past either of these, each two neighbouring intervals become one.
  static constexpr std::size_t kMostIntervals = 256;
  static constexpr std::size_t kMostRecords = 250'000;
  static constexpr std::size_t kFewestIntervals = 16;  // kMostRecords never leaves fewer.

  explicit SeriesBuilder(std::chrono::milliseconds period) : period_(period) {}

  // It doubles as the series grows.
  std::chrono::milliseconds period() const { return period_; }

  // What a process has added in the open interval. After a reset, its earlier readings are void.
  void Add(const std::string& process, const Snapshot& added, bool was_reset);

  // Ends the open interval at this time from the start.
  void Close(std::chrono::milliseconds time);

  // Takes the sum of the last figures of these processes.
  void Settle(std::span<const std::string> processes, const Snapshot& whole);
  void SettleAll(const Snapshot& whole);

  // Of what is settled. The open interval ends at `time`.
  Snapshot Build(std::chrono::milliseconds time) const;

 private:
  using Slices = std::map<std::size_t, Snapshot>;  // By the number of their interval.

  static void AddSlice(Slices& slices, std::size_t interval, const Snapshot& slice);
  std::size_t CountRecords() const;
  void JoinNeighbours();

  std::chrono::milliseconds period_;
  std::vector<std::int64_t> ends_ms_;
  std::map<std::string, Slices> unsettled_;
  Slices settled_;
  Origin origin_;
};

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_SERIES_HPP_
