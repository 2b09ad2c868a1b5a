// The values that the inline code leaves to the library. A key's first values go into logs as they
// are, which takes little memory. If it has many, the rest go into buckets.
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

std::uint64_t MagnitudeOf(std::int64_t value) {
  return static_cast<std::uint64_t>(value < 0 ? ~value : value);
}

Buckets* BucketsOf(const Body& body) {
  return body.shared.buckets != &no_buckets
             ? store::Around<Buckets>(body.shared.buckets, offsetof(Buckets, shared))
             : nullptr;
}

perftrack_octave*& OctaveOf(Buckets& buckets, std::int64_t value) {
  return (value < 0 ? buckets.negative_octaves
                    : buckets.shared.octaves)[perftrack_octave_of(MagnitudeOf(value))];
}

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

// A reset clears the span, which sends the next value here to start the range afresh.
void UpdateSpan(Buckets& buckets, std::int64_t value, bool was_in_range) {
  perftrack_buckets& shared = buckets.shared;
  const auto span =
      static_cast<std::uint64_t>(buckets.max) - static_cast<std::uint64_t>(shared.min) + 1;
  // This store is slow, and rising values should not pay for it each time. An old span is only too
  // short, and the first value that falls past it comes here.
  if (was_in_range && store::Load(shared.span) != span)
    Store(shared.span, span, std::memory_order_seq_cst);
  if (buckets.resets == storage::resets) return;
  Store(shared.span, 0);
  Store(buckets.earlier_range.min, shared.min);
  Store(buckets.earlier_range.max, buckets.max);
  Store(buckets.resets, storage::resets);
  Store(shared.min, value, kRelease);
  Store(buckets.max, value, kRelease);
}

bool TryBuckets(Body& body, std::int64_t value) {
  Buckets* const buckets = BucketsOf(body);
  perftrack_octave* const octave = buckets != nullptr ? OctaveOf(*buckets, value) : nullptr;
  if (octave == nullptr) return false;
  perftrack_buckets& shared = buckets->shared;
  const auto bits = static_cast<std::uint64_t>(value);
  PERFTRACK_ADD_(shared.sum_low, bits);
  // `sum_high` still matches the low word as it was before this value, so the whole sum is rebuilt
  // from that.
  const Int128 sum =
      store::SumOf(buckets->sum_high, PERFTRACK_LOAD_(shared.sum_low) - bits) + value;
  Store(buckets->sum_high, static_cast<std::int64_t>(sum >> 62), kRelease);
  const bool was_in_range = value >= shared.min && value <= buckets->max;
  if (value < shared.min) Store(shared.min, value);
  if (value > buckets->max) Store(buckets->max, value);
  perftrack_make_newest(&shared, octave, MagnitudeOf(value));
  // After the count, so that a value which a reset has just missed is in the new range.
  UpdateSpan(*buckets, value, was_in_range);
  return true;
}

Need NeedOf(const Body& body) {
  if (body.cell == nullptr) return Need::kDetail;
  if (body.cell->name.has_context != 0) return Need::kSplit;
  if (NameOf(*body.cell).key == model::kOtherKey) return Need::kTotals;
  return body.cell->name.late != 0 ? Need::kHeavy : Need::kDetail;
}

// Adds the log, the buckets or the octave that the value needs.
void MakeRoomFor(Shard& shard, Body& body, std::int64_t value) {
  const Need need = NeedOf(body);
  const std::uint32_t key = body.item.id;
  const std::size_t capacity = body.log == nullptr ? kFirstLog : 2 * CapacityOf(*body.log);
  Buckets* buckets = BucketsOf(body);
  if (buckets == nullptr && capacity <= kLastLog) {
    if (auto* log = shard.Add<store::Log>(store::Type::kLog, key, capacity * 8, need, [](auto&) {}))
      body.log = log;
    return;
  }
  if (buckets == nullptr) {
    buckets = shard.Add<Buckets>(store::Type::kBuckets, key, 0, need, [&](Buckets& added) {
      added.resets = storage::resets;
      added.earlier_range = {value, value};
      added.shared.min = added.max = value;
      added.shared.newest = &added.has_newest;
    });
    if (buckets == nullptr) return;
    body.shared.buckets = &buckets->shared;
  }
  auto* octave =
      shard.Add<store::Octave>(store::Type::kOctave, key, 0, need, [&](store::Octave& added) {
        added.first = MagnitudeOf(value) < 64 ? 0 : 64;
        added.negative = value < 0 ? 1 : 0;
        added.shared.shift = static_cast<std::uint64_t>(model::BucketShift(MagnitudeOf(value)));
        added.shared.edge = value < 0 ? INT64_MAX : model::kSplitEdges[added.shared.shift];
      });
  if (octave != nullptr) Store(OctaveOf(*buckets, value), &octave->shared, kRelease);
}

bool TryAdd(Body& body, std::int64_t value) {
  return TryBuckets(body, value) || TryLog(body, value);
}

store::Excess* ExcessOf(void* target, int kind) {
  const std::uint32_t key = CellOf(target, kind).item.id;
  if (auto* known = Shard::Current().Find<store::Excess>(kExcessTag, key)) return known;
  return static_cast<store::Excess*>(OnSlowPath([&](Shard& shard) {
    return shard.AddLinked<store::Excess>(store::Type::kExcess, key, kExcessTag, Need::kTotals,
                                          [](auto&) {});
  }));
}

}  // namespace

}  // namespace perftrack::record

using namespace perftrack;
using namespace perftrack::record;

void perftrack_v1_add_rare_value(void* target, int64_t value) noexcept {
  store::Body& body = BodyAt(target);
  if (TryAdd(body, value)) return;
  OnSlowPath([&](Shard& shard) {
    const auto add = [&](store::Body& to) {
      return TryAdd(to, value) || (MakeRoomFor(shard, to, value), TryAdd(to, value));
    };
    // A timer keeps its calls and its total elsewhere.
    if (add(body) || body.cell == nullptr || body.cell->name.label.kind != PERFTRACK_VALUE_)
      return nullptr;
    store::Name name = NameOf(*body.cell);
    if (std::exchange(name.context, 0) != 0) {
      void* whole = TargetOf(shard, name, Need::kDetail);
      if (whole == nullptr || add(BodyAt(whole))) return nullptr;
    }
    name.key = model::kOtherKey;
    void* other = TargetOf(shard, name, Need::kConstant);
    if (other != nullptr && !add(BodyAt(other))) storage::Count(storage::Header().dropped);
    return nullptr;
  });
}

void perftrack_v1_add_excess(void* target, uint64_t count) noexcept {
  store::Excess* excess = ExcessOf(target, PERFTRACK_EVENT_);
  if (excess == nullptr) return storage::Count(storage::Header().dropped);
  for (auto [counter, part] :
       {std::pair(&excess->high, count >> 32), std::pair(&excess->low, count & UINT32_MAX)}) {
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
  if (store::Excess* excess = ExcessOf(target, kind))
    store::Store(excess->rounded_off, excess->rounded_off + (held - whole));
}
