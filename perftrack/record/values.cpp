// The values that the inline path leaves: a new min, max or octave, a carry, a negative value, or
// the first after a reset.
#include "perftrack/record/values.hpp"

#include <perftrack/distribution.hpp>

#include "perftrack/model/edges.hpp"
#include "perftrack/os/memory.hpp"
#include "perftrack/record/shard.hpp"
#include "perftrack/record/storage.hpp"

namespace perftrack::record {
namespace {

using store::Store;

constexpr auto kRelease = std::memory_order_release;
constexpr std::size_t kOctaves = 64;

void EmptyPages(perftrack_page* const* pages, std::uint32_t epoch) {
  if (pages == nullptr) return;
  for (perftrack_page* page : std::span(pages, kOctaves)) {
    if (page == nullptr) continue;
    for (std::uint64_t& count : page->counts) Store(count, 0);
    Store(page->epoch, epoch, kRelease);
  }
}

[[gnu::noinline]] perftrack_page* NewPage(perftrack_values& values, bool negative,
                                          std::uint64_t magnitude) {
  const Entry entry;
  if (negative && values.negative_pages == nullptr) {
    values.negative_pages =
        static_cast<perftrack_page**>(os::AllocateForever(kOctaves * sizeof(void*)));
  }
  perftrack_page** pages = negative ? values.negative_pages : values.pages;
  if (entry.shard() == nullptr || pages == nullptr) return nullptr;
  auto* page = entry.shard()->Reserve<perftrack_page>(store::Type::kPage, values.record.key);
  if (page == nullptr) return nullptr;
  page->epoch = values.epoch;
  page->shift = static_cast<std::uint8_t>(model::BucketShift(magnitude));
  page->first = magnitude < 64 ? 0 : 64;
  page->negative = negative ? 1 : 0;
  page->edge = negative ? INT64_MAX : model::kSplitEdges[page->shift];
  entry.shard()->Publish(page->record);
  return pages[perftrack_octave(magnitude)] = page;
}

// A reset raises the epoch and then clears every span. Either it clears this one, or this sees it.
void SetSpan(perftrack_values& values) {
  const auto span =
      static_cast<std::uint64_t>(values.max) - static_cast<std::uint64_t>(values.min) + 1;
  if (store::Load(values.span) == span) return;
  Store(values.span, span, std::memory_order_seq_cst);
  if (storage::epoch != values.epoch) Store(values.span, 0);
}

void AddToSum(perftrack_values& values, std::int64_t value) {
  const __uint128_t sum = (__uint128_t{values.sum[1]} << 64 | values.sum[0]) + Int128{value};
  const auto low = static_cast<std::uint64_t>(sum);
  const auto high = static_cast<std::uint64_t>(sum >> 64);
  if (high == values.sum[1]) return Store(values.sum[0], low);
  for (auto* words : {values.next_sum, values.sum}) {
    Store(words[0], low, kRelease);
    Store(words[1], high, kRelease);
    Store(values.sum_version, values.sum_version + 1, kRelease);
  }
}

}  // namespace

void ClearSpans(const store::View& view) {
  using store::Type;
  view.ForEach([&](Type type, const perftrack_record& record) {
    if (type != Type::kValues && type != Type::kTimer && type != Type::kSampler) return;
    Store(const_cast<std::uint64_t&>(view.As<perftrack_values>(record).span), 0,
          std::memory_order_seq_cst);
  });
}

void Empty(perftrack_values& values, std::uint32_t epoch) {
  Store(values.has_newest, 0);
  values.newest_bucket = &values.has_newest;
  Store(values.min, INT64_MAX);
  Store(values.max, INT64_MIN);
  Store(values.span, 0);
  Store(values.sum[0], 0);
  Store(values.sum[1], 0);
  EmptyPages(values.pages, epoch);
  EmptyPages(values.negative_pages, epoch);
  Store(values.epoch, epoch, kRelease);
}

}  // namespace perftrack::record

void perftrack_add_rare_value(perftrack_values* values, int64_t value) noexcept {
  using namespace perftrack;
  const uint32_t epoch = record::storage::epoch;
  if (values->epoch != epoch) {
    if (values->record.type == static_cast<uint16_t>(store::Type::kTimer)) {
      store::Store(reinterpret_cast<store::Timer*>(values)->cycles, 0);
    }
    record::Empty(*values, epoch);
  }
  const bool negative = value < 0;
  const auto magnitude = static_cast<uint64_t>(negative ? ~value : value);
  perftrack_page** pages = negative ? values->negative_pages : values->pages;
  perftrack_page* page = pages != nullptr ? pages[perftrack_octave(magnitude)] : nullptr;
  if (page == nullptr) page = record::NewPage(*values, negative, magnitude);
  if (page == nullptr) return record::storage::Flag(store::kEventsDropped);
  // Setting the span takes a locked store, which rising values should not pay for each time. An old
  // span is only too short, and the first value that falls past it comes here and sets it.
  if (value >= values->min && value <= values->max) record::SetSpan(*values);
  if (value < values->min) store::Store(values->min, value);
  if (value > values->max) store::Store(values->max, value);
  record::AddToSum(*values, value);
  if (values->has_newest == 0) store::Store(values->newest, value);
  std::atomic_signal_fence(std::memory_order_release);
  perftrack_make_newest(values, page, value, magnitude);
}
