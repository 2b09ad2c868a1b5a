// From logs and buckets to distributions.
#include <algorithm>
#include <array>

#include "perftrack/model/edges.hpp"
#include "perftrack/store/reading.hpp"

namespace perftrack::store {
namespace {

void Widen(Range& range, std::int64_t min, std::int64_t max) {
  range = {std::min(range.min, min), std::max(range.max, max)};
}

void ReadLog(const Reading& reading, const Log& log, KeyFigures& figures) {
  const std::uint64_t size = Load(log.size.count, kAcquire);
  if (size > CapacityOf(log)) reading.view.Fail(&log, "a log has too many values");
  for (std::uint64_t i = size - reading.Take(size, log.size.baseline); i < size; ++i) {
    const auto value = static_cast<std::int64_t>(Load(WordsAfter(log)[i]));
    figures.buckets.emplace_back(Distribution::BucketOf(value)).count = 1;
    model::AddTo(figures.sum, value);
    Widen(figures.range, value, value);
  }
}

// An octave's counts at one moment.
struct OctaveCounts {
  const Octave* octave;
  std::array<std::uint64_t, 65> counts;
};

void ReadOctave(const Reading& reading, const OctaveCounts& read, KeyFigures& figures) {
  const Octave& octave = *read.octave;
  const std::uint64_t shift = octave.shared.shift;
  if (shift > 56 || (octave.first != 64 && (octave.first != 0 || shift != 0))) {
    reading.view.Fail(&octave, "an octave has wrong bounds");
  }
  // The counts of values above the octave's edge, if it has one, are one further on.
  const std::int64_t edge = octave.negative == 0 ? model::kSplitEdges[shift] : INT64_MAX;
  for (std::int64_t i = 0; i <= 64; ++i) {
    const std::uint64_t count = reading.Take(read.counts[i], octave.baselines[i]);
    if (count == 0) continue;
    const bool above = i > (edge >> shift & 63);
    if (above && edge == INT64_MAX) reading.view.Fail(&octave, "an octave has a bucket too many");
    const std::int64_t low = (octave.first + i - (above ? 1 : 0)) << shift;
    const std::int64_t value = octave.negative != 0 ? ~low : above ? std::max(low, edge + 1) : low;
    figures.buckets.emplace_back(Distribution::BucketOf(value)).count = count;
  }
}

// The newest value is read last, so that it cannot be in its bucket already.
void ReadOctaves(const Reading& reading, const Buckets& buckets, KeyFigures& figures) {
  std::vector<OctaveCounts> octaves;
  for (const auto& pointers :
       {std::span(buckets.shared.octaves), std::span(buckets.negative_octaves)}) {
    for (perftrack_octave* const& pointer : pointers) {
      const perftrack_octave* shared = Load(pointer, kAcquire);
      const Octave* octave =
          shared != nullptr ? reading.view.Follow(Around<Octave>(shared, offsetof(Octave, shared)))
                            : nullptr;
      if (octave == nullptr) continue;
      std::transform(octave->shared.counts, std::end(octave->shared.counts),
                     octaves.emplace_back(OctaveCounts{octave, {}}).counts.begin(),
                     [](const std::uint64_t& count) { return Load(count, kAcquire); });
    }
  }
  const std::uint64_t* newest = reading.view.Follow(Load(buckets.shared.newest, kAcquire));
  for (OctaveCounts& read : octaves) {
    for (std::size_t i = 0; i < read.counts.size(); ++i)
      read.counts[i] += newest == &read.octave->shared.counts[i] ? 1 : 0;
    ReadOctave(reading, read, figures);
  }
}

// The writer adds to the range and the sum before the bucket, and this reads them after it. So they
// cover every value that is counted.
void ReadBuckets(const Reading& reading, const Buckets& buckets, KeyFigures& figures) {
  if (reading.options.reset) Store(buckets.shared.span, 0, std::memory_order_seq_cst);
  const auto known = std::ssize(figures.buckets);
  ReadOctaves(reading, buckets, figures);
  if (std::ssize(figures.buckets) == known) return;

  const std::int64_t high = Load(buckets.sum_high, kAcquire);
  const auto sum = static_cast<__uint128_t>(SumOf(high, Load(buckets.shared.sum_low)));
  const auto& before = buckets.sum_baseline;
  model::AddTo(figures.sum,
               static_cast<Int128>(sum - (__uint128_t{Load(before[1])} << 64 | Load(before[0]))));
  Range range{Load(buckets.shared.min, kAcquire), Load(buckets.max, kAcquire)};
  if (reading.options.reset) {
    Store(before[0], static_cast<std::uint64_t>(sum));
    Store(before[1], static_cast<std::uint64_t>(sum >> 64));
    // The writer may have started its next range already.
    if (Load(buckets.resets) == Load(reading.view.header().resets)) {
      Widen(range, Load(buckets.earlier_range.min), Load(buckets.earlier_range.max));
    }
  }
  // The range may hold values that are being recorded, or that a reset has just passed.
  const auto [first, last] =
      std::minmax_element(figures.buckets.begin() + known, figures.buckets.end(),
                          [](auto& a, auto& b) { return a.low < b.low; });
  const std::int64_t min = std::clamp(range.min, first->low, first->high);
  Widen(figures.range, min, std::clamp(range.max, std::max(min, last->low), last->high));
}

}  // namespace

void ReadValues(Reading& reading) {
  for (const Item* item : reading.measured) {
    if (item->type != Type::kLog && item->type != Type::kBuckets) continue;
    KeyFigures* figures = reading.KeyFiguresOf(*item);
    if (figures == nullptr) continue;
    if (item->type == Type::kLog) {
      ReadLog(reading, reading.view.As<Log>(*item), *figures);
    } else {
      ReadBuckets(reading, reading.view.As<Buckets>(*item), *figures);
    }
    // Many threads repeat the same buckets, so they are joined whenever their number has doubled.
    if (figures->buckets.size() > std::max<std::size_t>(2 * figures->distinct_buckets, 512)) {
      const Distribution joined = FinishValues(*figures);
      figures->buckets.assign(joined.buckets().begin(), joined.buckets().end());
      figures->distinct_buckets = figures->buckets.size();
    }
  }
}

Distribution FinishValues(KeyFigures& figures) {
  return {std::move(figures.buckets), figures.sum, figures.range.min, figures.range.max};
}

}  // namespace perftrack::store
