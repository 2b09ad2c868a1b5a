// Further questions of a snapshot: by whom, when, and per what. Failures throw Error, with a
// message that says what the snapshot has.
#ifndef PERFTRACK_TOOLS_QUERY_HPP_
#define PERFTRACK_TOOLS_QUERY_HPP_

#include <chrono>
#include <optional>
#include <perftrack/snapshot.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace perftrack {

// Snapshot::By, with the parts named as reports name them. It fails if a split was not recorded.
PERFTRACK_CXX_API Snapshot SplitBy(const Snapshot& snapshot, Splits splits);

// The intervals of a series whose middle is in this time from the start of the run.
PERFTRACK_CXX_API Snapshot Window(const Snapshot& snapshot, std::chrono::milliseconds since,
                                  std::optional<std::chrono::milliseconds> until = {});

// A key that matches `pattern`, a POSIX extended regular expression, becomes the text of its first
// group. Equal keys add up. A scope inside another of its new key adds nothing to that one's total.
PERFTRACK_CXX_API Snapshot Group(const Snapshot& snapshot, const std::string& pattern);

// Makes reports, differences and the gate also divide by the count of `divisor`, which is
// "CATEGORY" or "CATEGORY/KEY". The result keeps that count through filters, but not a merge.
PERFTRACK_CXX_API Snapshot Per(const Snapshot& snapshot, std::string_view divisor);

// What the records of a snapshot are divided by, after Per.
class PERFTRACK_CXX_API Divisors {
 public:
  explicit Divisors(const Snapshot& snapshot);

  // False without Per.
  explicit operator bool() const { return index_ != nullptr; }
  std::string_view name() const;
  std::uint64_t total() const;

  // The divisor's count in the same parts as the record, or 0. For a stack, it is the count inside
  // its innermost function that has any, under the same callers. The outer frames may be left off.
  std::uint64_t For(const Record& record) const;

 private:
  struct Index;
  std::shared_ptr<const Index> index_;
};

// Every order but kName puts the largest first. Numbers in names sort by their value.
enum class Order : std::uint8_t { kCount, kTime, kSum, kMean, kP99, kMax, kName };
constexpr Order kOrders[] = {Order::kCount, Order::kTime, Order::kSum, Order::kMean,
                             Order::kP99,   Order::kMax,  Order::kName};

// "count", "time", "sum", "mean", "p99", "max" or "name".
PERFTRACK_CXX_API std::string_view OrderName(Order order);

// The first `top` in that order, or all if it is 0. Those that lack the figure come last, by count.
PERFTRACK_CXX_API std::vector<const Record*> Sort(std::span<const Record> records, Order order,
                                                  std::size_t top = 0);

}  // namespace perftrack

#endif  // PERFTRACK_TOOLS_QUERY_HPP_
