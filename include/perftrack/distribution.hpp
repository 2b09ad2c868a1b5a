// A distribution of signed 64-bit values: exact count, sum, min and max, and buckets that give any
// percentile within 1%.
#ifndef PERFTRACK_DISTRIBUTION_HPP_
#define PERFTRACK_DISTRIBUTION_HPP_

#include <perftrack/cxx_api.hpp>
#if PERFTRACK_HAS_CXX_API

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace perftrack {

__extension__ using Int128 = __int128;

class PERFTRACK_CXX_API Distribution {
 public:
  // `count` values from `low` to `high`, both included.
  struct Bucket {
    std::int64_t low = 0;
    std::int64_t high = 0;
    std::uint64_t count = 0;

    friend bool operator==(const Bucket&, const Bucket&) = default;
  };

  // The empty bucket that `value` falls in. The bounds are the same in every distribution.
  static Bucket BucketOf(std::int64_t value);

  Distribution() = default;

  // From stored parts. Buckets may repeat and come in any order. Throws Error if the bounds of one
  // are not those of BucketOf, or if `min` and `max` do not fall in the first and last.
  Distribution(std::vector<Bucket> buckets, Int128 sum, std::int64_t min, std::int64_t max);

  void Add(std::int64_t value, std::uint64_t times = 1);
  void Add(const Distribution& other);

  bool empty() const { return buckets_.empty(); }
  std::uint64_t count() const { return count_; }
  Int128 sum() const { return sum_; }

  // These three are 0 when the distribution is empty.
  std::int64_t min() const { return min_; }
  std::int64_t max() const { return max_; }
  double mean() const;

  // The smallest value that at least `percent` of the values do not exceed, within 1%.
  std::optional<std::int64_t> Percentile(double percent) const;

  // The value that stands for those in one of this distribution's buckets, within 1%.
  std::int64_t Typical(const Bucket& bucket) const;

  // The buckets in use, rising.
  std::span<const Bucket> buckets() const& { return buckets_; }
  std::vector<Bucket> buckets() const&& { return buckets_; }

  friend bool operator==(const Distribution&, const Distribution&) = default;

 private:
  void AddTotals(std::uint64_t count, Int128 sum, std::int64_t min, std::int64_t max);

  std::vector<Bucket> buckets_;
  Int128 sum_ = 0;
  std::uint64_t count_ = 0;
  std::int64_t min_ = 0;
  std::int64_t max_ = 0;
};

}  // namespace perftrack

#endif  // PERFTRACK_HAS_CXX_API
#endif  // PERFTRACK_DISTRIBUTION_HPP_
