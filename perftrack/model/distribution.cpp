#include <algorithm>
#include <cmath>
#include <perftrack/distribution.hpp>
#include <perftrack/error.hpp>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/edges.hpp"

namespace perftrack {
namespace {

using Bucket = Distribution::Bucket;
using model::AddTo;

bool Before(const Bucket& a, const Bucket& b) { return a.low < b.low; }

bool Holds(const Bucket& bucket, std::int64_t value) {
  return bucket.low <= value && value <= bucket.high;
}

// Adds up neighbours with the same bounds.
void Fold(std::vector<Bucket>& sorted) {
  std::size_t kept = 0;
  for (const Bucket& bucket : sorted) {
    if (kept != 0 && sorted[kept - 1].low == bucket.low) {
      AddTo(sorted[kept - 1].count, bucket.count);
    } else if (bucket.count != 0) {
      sorted[kept++] = bucket;
    }
  }
  sorted.resize(kept);
}

}  // namespace

Bucket Distribution::BucketOf(std::int64_t value) {
  // Negative buckets mirror the positive ones around -1/2, which leaves room for INT64_MIN.
  const std::int64_t magnitude = value < 0 ? ~value : value;
  const int shift = model::BucketShift(static_cast<std::uint64_t>(magnitude));
  const std::int64_t spread = (std::int64_t{1} << shift) - 1;
  const Bucket bucket{value & ~spread, value | spread};
  const std::int64_t edge = model::kSplitEdges[static_cast<std::size_t>(shift)];
  if (!Holds(bucket, edge)) return bucket;
  return value <= edge ? Bucket{bucket.low, edge} : Bucket{edge + 1, bucket.high};
}

Distribution::Distribution(std::vector<Bucket> buckets, Int128 sum, std::int64_t min,
                           std::int64_t max)
    : buckets_(std::move(buckets)) {
  std::uint64_t count = 0;
  for (const Bucket& bucket : buckets_) {
    const Bucket expected = BucketOf(bucket.low);
    if (expected.low != bucket.low || expected.high != bucket.high) {
      throw Error("a distribution has a bucket with wrong bounds");
    }
    AddTo(count, bucket.count);
  }
  if (!std::is_sorted(buckets_.begin(), buckets_.end(), Before)) {
    std::sort(buckets_.begin(), buckets_.end(), Before);
  }
  Fold(buckets_);
  if (buckets_.empty()) return;
  if (min > max || !Holds(buckets_.front(), min) || !Holds(buckets_.back(), max)) {
    throw Error("a distribution's min and max do not match its buckets");
  }
  AddTotals(count, sum, min, max);
}

void Distribution::AddTotals(std::uint64_t count, Int128 sum, std::int64_t min, std::int64_t max) {
  min_ = count_ == 0 ? min : std::min(min_, min);
  max_ = count_ == 0 ? max : std::max(max_, max);
  AddTo(count_, count);
  AddTo(sum_, sum);
}

void Distribution::Add(std::int64_t value, std::uint64_t times) {
  if (times == 0) return;
  const Bucket bucket = BucketOf(value);
  auto found = std::lower_bound(buckets_.begin(), buckets_.end(), bucket, Before);
  if (found == buckets_.end() || found->low != bucket.low) found = buckets_.insert(found, bucket);
  AddTo(found->count, times);
  AddTotals(times, Int128{value} * times, value, value);
}

void Distribution::Add(const Distribution& other) {
  if (other.empty()) return;
  std::vector<Bucket> both(buckets_.size() + other.buckets_.size());
  std::merge(buckets_.begin(), buckets_.end(), other.buckets_.begin(), other.buckets_.end(),
             both.begin(), Before);
  Fold(both);
  buckets_.assign(both.begin(), both.end());
  AddTotals(other.count_, other.sum_, other.min_, other.max_);
}

double Distribution::mean() const {
  if (empty()) return 0;
  return std::clamp(static_cast<double>(sum_) / static_cast<double>(count_),
                    static_cast<double>(min_), static_cast<double>(max_));
}

std::int64_t Distribution::Typical(const Bucket& bucket) const {
  if (bucket.count == 1 && Holds(bucket, min_)) return min_;
  if (bucket.count == 1 && Holds(bucket, max_)) return max_;
  const std::int64_t low = std::max(bucket.low, min_);
  return low + (std::min(bucket.high, max_) - low) / 2;
}

std::optional<std::int64_t> Distribution::Percentile(double percent) const {
  if (empty()) return std::nullopt;
  if (!(percent > 0)) return min_;
  if (percent >= 100) return max_;
  // In whole parts, because 99.9% of 1000 must be rank 999 and a double makes it a little more.
  constexpr std::int64_t kParts = 100'000'000'000;
  const Int128 rank = (Int128{std::llround(percent * 1e9)} * count_ + kParts - 1) / kParts;
  Int128 seen = 0;
  for (const Bucket& bucket : buckets_) {
    seen += bucket.count;
    if (seen >= rank) return Typical(bucket);
  }
  return max_;
}

}  // namespace perftrack
