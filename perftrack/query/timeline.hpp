// The time that a snapshot's intervals cover, and rates within it.
#ifndef PERFTRACK_QUERY_TIMELINE_HPP_
#define PERFTRACK_QUERY_TIMELINE_HPP_

#include <perftrack/snapshot.hpp>
#include <unordered_map>

#include "perftrack/query/interval.hpp"

namespace perftrack::query {

class Timeline {
 public:
  // It views the snapshot's text.
  explicit Timeline(const Snapshot& snapshot);

  bool empty() const { return intervals_.empty(); }

  // By start, then by end. They can differ in length and, after a merge, overlap.
  std::span<const Interval> intervals() const { return intervals_; }

  // From the first start to the last end.
  Interval whole() const { return whole_; }

  // Of a record of that snapshot or of a sum of it. Unset if the record is in no interval.
  std::optional<std::size_t> IndexOf(const Record& record) const;

  // The records' count per second in each of `steps` equal parts of the whole. A count is spread
  // evenly over its interval.
  std::vector<double> Rates(std::span<const Record> records, std::size_t steps) const;

 private:
  std::vector<Interval> intervals_;
  std::unordered_map<std::string_view, std::size_t> indexes_;
  Interval whole_;
};

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_TIMELINE_HPP_
