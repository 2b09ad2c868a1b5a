#include "perftrack/model/assemble.hpp"

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <span>
#include <unordered_map>

#include "perftrack/model/snapshot_data.hpp"

namespace perftrack::model {
namespace {

// Sorting compares `digit`, which holds the next few bytes of the key, and so seldom leaves the
// array. That takes a third off a whole report of 100,000 keys or more.
struct Item {
  std::uint64_t digit;
  Record* record;
};

constexpr std::size_t kDigitBytes = 7;

// Seven bytes from `depth` on, then how many of them the key has, so that shorter keys come first.
std::uint64_t Digit(std::string_view key, std::size_t depth) {
  unsigned char bytes[kDigitBytes + 1] = {};
  const std::size_t size = std::min(key.size() - depth, kDigitBytes);
  if (key.size() - depth > kDigitBytes) {
    std::copy_n(key.data() + depth, kDigitBytes + 1, bytes);
  } else {
    std::copy_n(key.data() + depth, size, bytes);
  }
  return (boost::endian::load_big_u64(bytes) & ~std::uint64_t{0xff}) | size;
}

void SortByDigit(std::span<Item> items) {
  std::sort(items.begin(), items.end(),
            [](const Item& a, const Item& b) { return a.digit < b.digit; });
}

template <class Visit>
void ForEachTie(std::span<Item> items, Visit visit) {
  for (std::size_t first = 0, last = 0; first < items.size(); first = last) {
    while (last < items.size() && items[last].digit == items[first].digit) ++last;
    if (last - first > 1) visit(items.subspan(first, last - first));
  }
}

void SortByKeyAndParts(std::span<Item> all) {
  std::vector<std::pair<std::span<Item>, std::size_t>> pending{{all, 0}};
  while (!pending.empty()) {
    const std::span<Item> items = pending.back().first;
    const std::size_t depth = pending.back().second;
    pending.pop_back();
    for (Item& item : items) item.digit = Digit(item.record->key, depth);
    SortByDigit(items);
    ForEachTie(items, [&](std::span<Item> tie) {
      if ((tie[0].digit & 0xff) == kDigitBytes) {
        pending.emplace_back(tie, depth + kDigitBytes);
      } else {
        std::sort(tie.begin(), tie.end(), [](const Item& a, const Item& b) {
          return Identity(*a.record) < Identity(*b.record);
        });
      }
    });
  }
}

// Each record, with a digit that orders it by category and kind.
std::vector<Item> Group(RecordList& records) {
  std::unordered_map<const char*, std::uint64_t> ranks;
  std::vector<std::string_view> categories;
  for (const Record& record : records) {
    if (ranks.try_emplace(record.category.data()).second) categories.push_back(record.category);
  }
  std::sort(categories.begin(), categories.end());
  for (std::size_t i = 0; i < categories.size(); ++i) ranks[categories[i].data()] = i;

  std::vector<Item> items;
  items.reserve(records.size());
  for (Record& record : records) {
    if (record.count == 0 && (!record.measures || *record.measures == Measures{})) continue;
    items.push_back(
        {ranks[record.category.data()] << 2 | static_cast<unsigned>(record.kind), &record});
  }
  return items;
}

}  // namespace

std::vector<Record> Assemble(RecordList& records, TextPool& pool) {
  std::vector<Item> items = Group(records);
  SortByDigit(items);
  ForEachTie(items, SortByKeyAndParts);

  std::vector<Record> sorted;
  sorted.reserve(items.size());
  for (const Item& item : items) {
    Record& record = *item.record;
    if (!sorted.empty() && SameText(sorted.back().key, record.key) &&
        Identity(sorted.back()) == Identity(record)) {
      AddTo(sorted.back(), record);
    } else {
      record.key = pool.Copy(record.key);
      sorted.push_back(std::move(record));
    }
  }
  return sorted;
}

}  // namespace perftrack::model
