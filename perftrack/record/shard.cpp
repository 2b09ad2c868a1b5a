#include "perftrack/record/shard.hpp"

#include <algorithm>

#include "perftrack/os/memory.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/record/storage.hpp"

namespace perftrack::record {
namespace {

using store::Link;

constexpr std::size_t kFirstBlock = 4096;

// In a table that no look-up sees yet. Older keys tend to be the hotter, so they get first choice.
void PutByAge(Link** table, std::size_t mask, Link* link) {
  for (std::size_t at = link->hash; link != nullptr; ++at) {
    Link*& held = table[at & mask];
    if (held == nullptr || held->key > link->key) std::swap(held, link);
  }
}

}  // namespace

Shard* Shard::Create(std::uint32_t number) {
  store::Block* first = storage::TakeBlock(kFirstBlock, number != 0 ? Need::kSplit : Need::kTotals);
  if (first == nullptr) return nullptr;
  auto* shard = new (first + 1) Shard{};
  shard->thread.item = {store::Type::kThread, sizeof(Shard) / 8, number};
  shard->by = GetSettings().by;
  shard->thread.shared.mark = &shard->thread.resting.mark;
  shard->table = shard->first_table;
  shard->mask = std::size(shard->first_table) - 1;
  shard->block = first;
  shard->random = os::RandomWord();
  shard->created_ns = os::Nanoseconds();
  shard->Publish();
  return shard;
}

store::Item* Shard::Reserve(store::Type type, std::uint32_t id, std::size_t size, Need need) {
  if (!budget::Allows(0, need)) return nullptr;
  const std::size_t words = (size + 7) / 8;
  const std::size_t needed = sizeof(store::Block) + words * 8;
  if (block->used + needed > block->size) {
    // Blocks grow, but not so far that the unused ends of many threads' blocks fill the limit.
    const std::size_t largest =
        std::clamp<std::size_t>(GetSettings().max_memory / 8192 / 64 * 64, kFirstBlock, 256 << 10);
    const std::size_t least = (needed + (number() != 0 ? sizeof(store::Item) : 0) + 63) / 64 * 64;
    store::Block* fresh =
        storage::TakeBlock(std::max(std::min(std::size_t{block->size} * 2, largest), least), need);
    if (fresh == nullptr && need > Need::kDetail) fresh = storage::TakeBlock(least, need);
    if (fresh == nullptr) return nullptr;
    block = fresh;
    if (number() != 0) {
      new (block + 1) store::Item{store::Type::kOwner, 1, number()};
      Publish();
    }
  }
  return new (reinterpret_cast<char*>(block + 1) + block->used)
      store::Item{type, static_cast<std::uint16_t>(words), id};
}

void Shard::Publish() {
  const auto& item =
      *reinterpret_cast<store::Item*>(reinterpret_cast<char*>(block + 1) + block->used);
  store::Store(block->used, block->used + item.words * 8U, store::kRelease);
}

bool Shard::MakeRoom(Need need) {
  // A collision costs a mispredicted branch, so tables are sparse until their size matters more.
  const std::size_t size = mask + 1;
  const std::size_t most = table == first_table ? size / 2
                           : size <= 32768      ? size / 8
                           : size <= 65536      ? size / 4
                                                : size / 8 * 5;
  if (link_count < most) return true;

  const std::size_t larger = std::max<std::size_t>(size * 2, 512);
  const std::size_t bytes = larger * sizeof(void*);
  const bool allowed = budget::Allows(bytes, std::min(need, Need::kDetail));
  auto* const fresh = allowed ? static_cast<Link**>(os::MapZeros(bytes)) : nullptr;
  if (fresh == nullptr) {
    if (allowed) storage::Flag(store::kSystemRefusedMemory);
    return link_count < (need <= Need::kDetail  ? size / 4 * 3
                         : need == Need::kHeavy ? size / 8 * 7
                                                : size - 1);
  }
  budget::Spend(bytes);
  for (Link* link : std::span(table, size)) {
    if (link != nullptr) PutByAge(fresh, larger - 1, link);
  }
  // A look-up that a signal interrupted may go on in the old table, where it will then miss.
  if (Link** old = std::exchange(table, fresh); old != first_table) {
    os::Discard(old, size * sizeof(void*));
    budget::Refund(size * sizeof(void*));
  }
  mask = larger - 1;
  return true;
}

void Shard::Insert(Link& link, const Link& contents) {
  link = contents;
  std::size_t at = link.hash;
  while (table[at & mask] != nullptr) ++at;
  table[at & mask] = &link;
  ++link_count;
}

std::uint64_t Draw(std::uint64_t& random, std::uint64_t bound) {
  const std::uint64_t bits = text::HashWord(random += 0x9e3779b97f4a7c15, 0);
  return static_cast<std::uint64_t>((__uint128_t{text::Mix(bits, random | 1)} * bound) >> 64);
}

}  // namespace perftrack::record
