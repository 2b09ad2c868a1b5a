// From logs and buckets to distributions.
#include <algorithm>

#include "perftrack/model/edges.hpp"
#include "perftrack/store/reading.hpp"

namespace perftrack::store {
namespace {

void Widen(Range& range, std::int64_t min, std::int64_t max) {
  range = {std::min(range.min, min), std::max(range.max, max)};
}

void ReadLog(const Reading& reading, const Log& log, Tally& tally) {
  const std::uint64_t size = Load(log.size.count, kAcquire);
  if (size > CapacityOf(log)) reading.view.Fail(&log, "a log has too many values");
  for (std::uint64_t i = size - reading.Take(size, log.size.baseline); i < size; ++i) {
    const auto value = static_cast<std::int64_t>(Load(WordsAfter(log)[i]));
    tally.buckets.emplace_back(Distribution::BucketOf(value)).count = 1;
    model::AddTo(tally.sum, value);
    Widen(tally.range, value, value);
  }
}

void ReadOctave(const Reading& reading, const Octave& octave, Tally& tally) {
  if (octave.shift > 56 || (octave.first != 64 && (octave.first != 0 || octave.shift != 0))) {
    reading.view.Fail(&octave, "an octave has wrong bounds");
  }
  // The counts of values above the octave's edge, if it has one, are one further on.
  const std::int64_t edge = octave.negative == 0 ? model::kSplitEdges[octave.shift] : INT64_MAX;
  for (std::int64_t i = 0; i <= 64; ++i) {
    const std::uint64_t count = reading.Take(Load(octave.counts[i], kAcquire), octave.baselines[i]);
    if (count == 0) continue;
    const bool above = i > (edge >> octave.shift & 63);
    if (above && edge == INT64_MAX) reading.view.Fail(&octave, "an octave has a bucket too many");
    const std::int64_t low = (octave.first + i - (above ? 1 : 0)) << octave.shift;
    const std::int64_t value = octave.negative != 0 ? ~low : above ? std::max(low, edge + 1) : low;
    tally.buckets.emplace_back(Distribution::BucketOf(value)).count = count;
  }
}

// The writer adds to the range and the sum before the bucket, and this reads them after it. So they
// cover every value that is counted.
void ReadBuckets(const Reading& reading, const Buckets& buckets, Tally& tally) {
  const auto known = static_cast<std::ptrdiff_t>(tally.buckets.size());
  for (Octave* const& pointer : buckets.octaves) {
    const Octave* octave = reading.view.Follow(Load(pointer, kAcquire));
    if (octave != nullptr) ReadOctave(reading, *octave, tally);
  }
  if (std::ssize(tally.buckets) == known) return;

  const std::int64_t high = Load(buckets.sum_high, kAcquire);
  const auto sum = static_cast<__uint128_t>(SumOf(high, Load(buckets.sum_low)));
  const auto& before = buckets.sum_baseline;
  model::AddTo(tally.sum,
               static_cast<Int128>(sum - (__uint128_t{Load(before[1])} << 64 | Load(before[0]))));
  Range range{Load(buckets.range.min, kAcquire), Load(buckets.range.max, kAcquire)};
  if (reading.options.reset) {
    Store(before[0], static_cast<std::uint64_t>(sum));
    Store(before[1], static_cast<std::uint64_t>(sum >> 64));
    // The writer may have started its next range already.
    if (Load(buckets.resets) == Load(reading.view.header().resets)) {
      Widen(range, Load(buckets.earlier_range.min), Load(buckets.earlier_range.max));
    }
  }
  // The range may hold values that are being recorded, or that a reset has just passed.
  const auto [first, last] = std::minmax_element(tally.buckets.begin() + known, tally.buckets.end(),
                                                 [](auto& a, auto& b) { return a.low < b.low; });
  const std::int64_t min = std::clamp(range.min, first->low, first->high);
  Widen(tally.range, min, std::clamp(range.max, std::max(min, last->low), last->high));
}

}  // namespace

void ReadValues(Reading& reading) {
  for (const Item* item : reading.measured) {
    if (item->type != Type::kLog && item->type != Type::kBuckets) continue;
    Tally* tally = reading.TallyOf(*item);
    if (tally == nullptr) continue;
    if (item->type == Type::kLog) {
      ReadLog(reading, reading.view.As<Log>(*item), *tally);
    } else {
      ReadBuckets(reading, reading.view.As<Buckets>(*item), *tally);
    }
  }
}

Distribution FinishValues(Tally& tally) {
  return {std::move(tally.buckets), tally.sum, tally.range.min, tally.range.max};
}

}  // namespace perftrack::store
