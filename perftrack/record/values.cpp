#include "perftrack/record/values.hpp"

#include <cmath>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/edges.hpp"
#include "perftrack/record/keys.hpp"

namespace perftrack::record {
namespace {

using store::Body;
using store::Buckets;
using store::kRelease;
using store::Store;

// Logs double from the first to the last of these, and so hold 254 values in all.
constexpr std::size_t kFirstLog = 2;
constexpr std::size_t kLastLog = 128;

// The body has no log meanwhile, so a signal handler that interrupts this starts another.
bool TryLog(Body& body, std::int64_t value) {
  store::Log* const log = PERFTRACK_LOAD_(body.log);
  if (log == nullptr) return false;
  PERFTRACK_STORE_(body.log, nullptr);
  const std::uint64_t size = PERFTRACK_LOAD_(log->size.count);
  const bool fits = size < CapacityOf(*log);
  if (fits) {
    Store(store::WordsAfter(*log)[size], static_cast<std::uint64_t>(value));
    Store(log->size.count, size + 1, kRelease);
  }
  std::atomic_signal_fence(std::memory_order_seq_cst);
  PERFTRACK_STORE_(body.log, log);
  return fits;
}

bool TryBuckets(Body& body, std::int64_t value) {
  Buckets* const buckets = body.buckets;
  store::Octave* const octave = buckets != nullptr ? buckets->octaves[OctaveOf(value)] : nullptr;
  if (octave == nullptr) return false;
  PERFTRACK_ADD_(buckets->sum_low, static_cast<std::uint64_t>(value));
  // The sum's low word, less the value, is within reach of the high part that goes with it.
  const Int128 sum = store::SumOf(buckets->sum_high, PERFTRACK_LOAD_(buckets->sum_low) -
                                                         static_cast<std::uint64_t>(value)) +
                     value;
  Store(buckets->sum_high, static_cast<std::int64_t>(sum >> 62), kRelease);
  AddToOctave(*buckets, *octave, value);
  return true;
}

// Adds the log, the buckets or the octave that the value needs.
void MakeRoomFor(Shard& shard, Body& body, std::int64_t value) {
  const Need need = body.cell != nullptr && NameOf(*body.cell).key == model::kOtherKey
                        ? Need::kTotals
                        : Need::kDetail;
  const std::uint32_t key = body.item.id;
  const std::size_t capacity = body.log == nullptr ? kFirstLog : 2 * CapacityOf(*body.log);
  if (body.buckets == nullptr && capacity <= kLastLog) {
    if (auto* log = shard.Add<store::Log>(store::Type::kLog, key, capacity * 8, need, [](auto&) {}))
      body.log = log;
    return;
  }
  if (body.buckets == nullptr) {
    body.buckets = shard.Add<Buckets>(store::Type::kBuckets, key, 0, need, [&](Buckets& buckets) {
      buckets.resets = storage::resets;
      buckets.range = buckets.earlier_range = {value, value};
    });
  }
  if (body.buckets == nullptr || body.buckets->octaves[OctaveOf(value)] != nullptr) return;
  auto* added =
      shard.Add<store::Octave>(store::Type::kOctave, key, 0, need, [&](store::Octave& octave) {
        octave.shift = static_cast<std::uint8_t>(model::BucketShift(MagnitudeOf(value)));
        octave.first = MagnitudeOf(value) < 64 ? 0 : 64;
        octave.negative = value < 0 ? 1 : 0;
        octave.edge = value < 0 ? INT64_MAX : model::kSplitEdges[octave.shift];
      });
  Store(body.buckets->octaves[OctaveOf(value)], added, kRelease);
}

bool TryAdd(Body& body, std::int64_t value) {
  return TryBuckets(body, value) || TryLog(body, value);
}

store::Remainder* RemainderOf(void* target, int kind) {
  const std::uint32_t key =
      kind == PERFTRACK_VALUE_
          ? BodyAt(target).item.id
          : store::Around<store::Cell>(target, offsetof(store::Cell, events.count))->item.id;
  if (auto* known = Shard::Current().Find<store::Remainder>(kRemainderTag, key)) return known;
  return static_cast<store::Remainder*>(OnSlowPath([&](Shard& shard) {
    return shard.AddLinked<store::Remainder>(store::Type::kRemainder, key, kRemainderTag,
                                             Need::kTotals, [](auto&) {});
  }));
}

}  // namespace

void AddRareValue(Body& body, std::int64_t value) {
  if (TryAdd(body, value)) return;
  OnSlowPath([&](Shard& shard) {
    const auto add = [&](Body& to) {
      return TryAdd(to, value) || (MakeRoomFor(shard, to, value), TryAdd(to, value));
    };
    // A timer keeps its calls and its total elsewhere.
    if (add(body) || body.cell == nullptr || body.cell->name.label.kind != PERFTRACK_VALUE_)
      return nullptr;
    store::Name name = NameOf(*body.cell);
    name.key = model::kOtherKey;
    void* other = TargetOf(shard, name, Need::kConstant);
    if (other != nullptr && !add(BodyAt(other))) storage::Count(storage::Header().dropped);
    return nullptr;
  });
}

void RestartRange(Buckets& buckets, std::int64_t value) {
  Store(buckets.earlier_range.min, buckets.range.min);
  Store(buckets.earlier_range.max, buckets.range.max);
  Store(buckets.resets, storage::resets);
  Store(buckets.range.min, value, kRelease);
  Store(buckets.range.max, value, kRelease);
}

}  // namespace perftrack::record

using namespace perftrack;
using namespace perftrack::record;

void perftrack_v1_add_value(void* target, int64_t value) noexcept {
  AddValue(BodyAt(target), value);
}

void perftrack_v1_add_excess(void* target, uint64_t count) noexcept {
  store::Remainder* remainder = RemainderOf(target, PERFTRACK_EVENT_);
  if (remainder == nullptr) return storage::Count(storage::Header().dropped);
  for (auto [counter, part] :
       {std::pair(&remainder->high, count >> 32), std::pair(&remainder->low, count & UINT32_MAX)}) {
    model::AddTo(part, counter->count);
    store::Store(counter->count, part);
  }
}

void perftrack_v1_add_real(void* target, int kind, uint64_t bits) noexcept {
  const auto real = std::bit_cast<double>(bits);
  const double least = kind == PERFTRACK_VALUE_ ? -0x1p63 : 0;
  const double held = std::isnan(real) ? 0 : std::max(real, least);
  // std::round is a call into libm, and from 2^52 on every double is whole.
  const double whole = std::abs(held) >= 0x1p52
                           ? held
                           : static_cast<double>(static_cast<int64_t>(
                                 held + std::copysign(0.49999999999999994, held)));
  perftrack_add_amount(
      target, kind,
      whole < 0
          ? perftrack_word(static_cast<uint64_t>(static_cast<int64_t>(whole)), PERFTRACK_SIGNED_)
          : perftrack_word(whole < 0x1p64 ? static_cast<uint64_t>(whole) : UINT64_MAX,
                           PERFTRACK_UNSIGNED_));
  if (whole == held) return;
  if (store::Remainder* remainder = RemainderOf(target, kind))
    store::Store(remainder->rounded_off, remainder->rounded_off + (held - whole));
}
