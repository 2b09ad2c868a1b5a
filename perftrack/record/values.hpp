// Adding to a key's distribution. Its first values go into logs as they are, which takes little
// memory. If it has many, the rest go into buckets.
#ifndef PERFTRACK_RECORD_VALUES_HPP_
#define PERFTRACK_RECORD_VALUES_HPP_

#include <perftrack/detail/routes.h>

#include "perftrack/record/storage.hpp"

namespace perftrack::record {

// For a value that needs a log or a new octave, or a sum that needs its high part changed.
[[gnu::noinline]] void AddRareValue(store::Body& body, std::int64_t value);
[[gnu::noinline]] void RestartRange(store::Buckets& buckets, std::int64_t value);

PERFTRACK_ALWAYS_INLINE_ std::uint64_t MagnitudeOf(std::int64_t value) {
  return static_cast<std::uint64_t>(value ^ (value >> 63));
}

// An index into Buckets::octaves, which differs for each octave and sign.
PERFTRACK_ALWAYS_INLINE_ std::size_t OctaveOf(std::int64_t value) {
  std::uint64_t bits = MagnitudeOf(value) | 63;
#ifdef __x86_64__
  // This runs as lzcnt where there is one and as bsr, which is slow on AMD, elsewhere. Their
  // results differ, but either will do.
  __asm__("lzcntq %0, %0" : "+r"(bits) : : "cc");
#else
  bits = static_cast<std::uint64_t>(std::countl_zero(bits));
#endif
  return bits * 2 + (static_cast<std::uint64_t>(value) >> 63);
}

// The last steps, once the sum has the value. Readers rely on the bucket coming after both.
PERFTRACK_ALWAYS_INLINE_ void AddToOctave(store::Buckets& buckets, store::Octave& octave,
                                          std::int64_t value) {
  if (PERFTRACK_UNLIKELY_(value < buckets.range.min)) store::Store(buckets.range.min, value);
  if (PERFTRACK_UNLIKELY_(value > buckets.range.max)) store::Store(buckets.range.max, value);
  const std::uint64_t magnitude = MagnitudeOf(value);
  std::uint64_t& count =
      octave.counts[(magnitude >> octave.shift & 63) + (magnitude > octave.edge ? 1 : 0)];
#if defined(__x86_64__) && !defined(PERFTRACK_TSAN_)
  PERFTRACK_ADD_(count, 1);
#else
  store::Store(count, count + 1, store::kRelease);
#endif
  // After the count, so that a value which a reset has just missed is in the new range.
  if (PERFTRACK_UNLIKELY_(buckets.resets != storage::resets.load(std::memory_order_relaxed)))
    RestartRange(buckets, value);
}

PERFTRACK_ALWAYS_INLINE_ void AddValue(store::Body& body, std::int64_t value) {
  store::Buckets* const buckets = body.buckets;
  if (PERFTRACK_UNLIKELY_(buckets == nullptr)) return AddRareValue(body, value);
  store::Octave* const octave = buckets->octaves[OctaveOf(value)];
  const auto bits = static_cast<std::uint64_t>(value);
  const std::uint64_t changed = (buckets->sum_low ^ (buckets->sum_low + bits)) | MagnitudeOf(value);
  if (PERFTRACK_UNLIKELY_(octave == nullptr) || PERFTRACK_UNLIKELY_(changed >> 62))
    return AddRareValue(body, value);
  PERFTRACK_ADD_(buckets->sum_low, bits);
  AddToOctave(*buckets, *octave, value);
}

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_VALUES_HPP_
