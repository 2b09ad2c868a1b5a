#include "perftrack/store/measures.hpp"

#include <algorithm>
#include <cmath>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/edges.hpp"

namespace perftrack::store {
namespace {

// One of the two copies is always whole, even if the writer was killed between two stores.
Int128 ReadSum(const perftrack_values& values) {
  Int128 sum = 0;
  for (int attempt = 0; attempt < 1000; ++attempt) {
    const std::uint32_t version = Load(values.sum_version, kAcquire);
    const auto& words = version % 2 == 0 ? values.sum : values.next_sum;
    sum = Int128{static_cast<std::int64_t>(Load(words[1], kAcquire))} << 64 |
          Load(words[0], kAcquire);
    if (Load(values.sum_version) == version) break;
  }
  return sum;
}

Int128 Rounded(double number) {
  return number > 0 ? static_cast<Int128>(std::round(std::min(number, 1e38))) : 0;
}

}  // namespace

void MeasuresReader::AddPage(const View& view, const perftrack_page& page) {
  if (page.shift > 56 || (page.first != 64 && (page.first != 0 || page.shift != 0))) {
    view.Fail(&page, "a page of buckets has a wrong octave");
  }
  // The counts of values above the octave's edge, if it has one, are one place further on.
  const std::int64_t edge = page.negative == 0 ? model::kSplitEdges[page.shift] : INT64_MAX;
  for (std::int64_t i = 0; i <= 64; ++i) {
    const std::uint64_t count = Load(page.counts[i], kAcquire);
    if (count == 0) continue;
    const bool above = i > (edge >> page.shift & 63);
    if (above && edge == INT64_MAX) view.Fail(&page, "a page has a bucket too many");
    const std::int64_t low = (page.first + i - (above ? 1 : 0)) << page.shift;
    const std::int64_t value = page.negative != 0 ? ~low : above ? std::max(low, edge + 1) : low;
    buckets_.emplace_back(Distribution::BucketOf(value)).count = count;
  }
}

void MeasuresReader::AddValues(const perftrack_values& values) {
  if (Load(values.has_newest, kAcquire) != 0) {
    buckets_.emplace_back(Distribution::BucketOf(Load(values.newest))).count = 1;
  }
  model::AddTo(sum_, ReadSum(values));
  min_ = std::min(min_, Load(values.min));
  max_ = std::max(max_, Load(values.max));
}

void MeasuresReader::AddEstimate(const Sampler& sampler, std::uint64_t calls) {
  const Weights& sums = sampler.weights;
  const double weight = Load(sums.w);
  if (!(weight > 0)) return;
  const double mean = Load(sums.wd) / weight;
  const double scale = static_cast<double>(calls) / weight;
  const double scatter = Load(sums.wwdd) - 2 * mean * Load(sums.wwd) + mean * mean * Load(sums.ww);
  model::AddTo(measures_.estimate_ns, Rounded(mean * static_cast<double>(calls)));
  // Scaled up as an error is, but never down below what so few calls would have on their own.
  model::AddTo(measures_.variance, Rounded(scatter * scale * std::max(scale, 1.0)));
}

Measures MeasuresReader::Finish(Kind kind) {
  if (!buckets_.empty()) {
    // A value that is being recorded may be in the min or max, but not yet in a bucket.
    const auto [first, last] = std::minmax_element(buckets_.begin(), buckets_.end(),
                                                   [](auto& a, auto& b) { return a.low < b.low; });
    const std::int64_t min = std::clamp(min_, first->low, first->high);
    const std::int64_t max = std::clamp(max_, std::max(min, last->low), last->high);
    measures_.values = Distribution(std::move(buckets_), sum_, min, max);
  }
  // Inner calls of a recursion that is still open have self time, but no total yet.
  if (kind == Kind::kTimer) {
    measures_.self_ns = std::min(measures_.self_ns, std::max<Int128>(measures_.values.sum(), 0));
  }
  return std::move(measures_);
}

}  // namespace perftrack::store
