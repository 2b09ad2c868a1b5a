#include "perftrack/record/shard.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "perftrack/os/memory.hpp"
#include "perftrack/record/storage.hpp"

namespace perftrack::record {
namespace {

constexpr std::size_t kFirstBlock = 2048;
constexpr std::size_t kLargestBlock = std::size_t{256} * 1024;
constexpr std::uint32_t kLinkTag = 0xff02;  // Of no module and no kind that a call site has.

perftrack_cell** TableOf(perftrack_thread& thread) {
  return reinterpret_cast<perftrack_cell**>(reinterpret_cast<std::uintptr_t>(&thread) +
                                            thread.table);
}

// In a table that no look-up sees yet. Older keys tend to be the hotter, so they get first choice.
void PlaceByAge(perftrack_cell** table, std::size_t mask, perftrack_cell* cell) {
  for (std::size_t at = cell->hash; cell != nullptr; ++at) {
    perftrack_cell*& slot = table[at & mask];
    if (slot == nullptr || slot->record.key > cell->record.key) std::swap(slot, cell);
  }
}

std::array<perftrack_piece, 2> LinkPieces(const void* from, const void* via) {
  return {{{nullptr, reinterpret_cast<std::uintptr_t>(from), PERFTRACK_PIECE_UNSIGNED_},
           {nullptr, reinterpret_cast<std::uintptr_t>(via), PERFTRACK_PIECE_UNSIGNED_}}};
}

}  // namespace

perftrack_record* Shard::Reserve(store::Type type, std::size_t size, std::uint32_t key) {
  const std::size_t words = (size + 7) / 8;
  const std::size_t needed = sizeof(store::Block) + words * 8;
  if (block == nullptr || block->used + needed > block->size) {
    const std::size_t usual =
        block == nullptr ? kFirstBlock : std::min(std::size_t{block->size} * 2, kLargestBlock);
    store::Block* fresh = storage::TakeBlock(std::max(usual, (needed + 63) / 64 * 64));
    if (fresh == nullptr) return nullptr;
    block = fresh;
  }
  return new (reinterpret_cast<char*>(block + 1) + block->used)
      perftrack_record{static_cast<std::uint16_t>(type), static_cast<std::uint16_t>(words), key};
}

void Shard::Publish(const perftrack_record& record) {
  store::Store(block->used, block->used + record.words * 8U, std::memory_order_release);
}

bool Shard::MakeRoom() {
  // A collision costs a mispredicted branch, so tables are sparse until their size matters more.
  const std::size_t size = thread.mask + 1;
  const std::size_t most = size <= 4096 ? size / 8 : size <= 65536 ? size / 4 : size / 8 * 5;
  if (cell_count < (size == std::size(first_table) ? size / 2 : most)) return true;

  const std::size_t larger = std::max<std::size_t>(size * 2, 512);
  perftrack_cell** const old = TableOf(thread);
  perftrack_cell** table = first_table;
  std::size_t mask = std::size(first_table) - 1;
  if (thread.mask != 0) {
    table = static_cast<perftrack_cell**>(os::MapZeros(larger * sizeof(void*), os::Use::kDense));
    if (table == nullptr) return cell_count + 4 < size;
    mask = larger - 1;
    for (std::size_t i = 0; i < size; ++i) {
      if (i + 32 < size) __builtin_prefetch(old[i + 32]);
      if (old[i] != nullptr) PlaceByAge(table, mask, old[i]);
    }
  }
  // A look-up that a signal interrupted may go on in the old table, where it will then miss.
  const bool mapped = thread.mask != 0 && old != first_table;
  PERFTRACK_STORE_(thread.table, reinterpret_cast<std::uintptr_t>(table) -
                                     reinterpret_cast<std::uintptr_t>(&thread));
  PERFTRACK_STORE_(thread.mask, mask);
  if (mapped) os::Discard(old, size * sizeof(void*));
  return true;
}

void Shard::Insert(perftrack_cell& cell) {
  std::atomic_signal_fence(std::memory_order_release);
  perftrack_cell** table = TableOf(thread);
  std::size_t at = cell.hash;
  while (table[at & thread.mask] != nullptr) ++at;
  PERFTRACK_STORE_(table[at & thread.mask], &cell);
  ++cell_count;
}

perftrack_cell* Shard::AddPrivate(std::uint32_t tag, std::span<const perftrack_piece> pieces,
                                  void* body) {
  if (!MakeRoom()) return nullptr;
  auto* cell = Reserve<perftrack_cell>(store::Type::kPrivate, 0, SignatureSize(pieces));
  if (cell == nullptr) return nullptr;
  Sign(*cell, tag, pieces);
  cell->by_kind.body = body;
  Publish(cell->record);
  Insert(*cell);
  return cell;
}

void Shard::Link(const void* from, const void* via, void* record) {
  AddPrivate(kLinkTag, LinkPieces(from, via), record);
}

void* Shard::FindLink(const void* from, const void* via) const {
  const perftrack_cell* cell = Find(kLinkTag, LinkPieces(from, via));
  return cell != nullptr ? cell->by_kind.body : nullptr;
}

std::size_t SignatureSize(std::span<const perftrack_piece> pieces) {
  std::size_t size = pieces.size() * sizeof(std::uint16_t);
  for (const perftrack_piece& piece : pieces) size += perftrack_piece_size(&piece);
  return size;
}

char* Sign(perftrack_cell& cell, std::uint32_t tag, std::span<const perftrack_piece> pieces) {
  cell.tag = tag;
  auto* words = PERFTRACK_WORDS_FOR(pieces);
  cell.hash = perftrack_hash_pieces(tag, pieces.data(), pieces.size(), words);
  auto* shape = reinterpret_cast<std::uint16_t*>(&cell + 1);
  auto* bytes = reinterpret_cast<char*>(shape + pieces.size());
  for (const perftrack_piece& piece : pieces) {
    *shape++ = static_cast<std::uint16_t>(perftrack_shape(&piece));
    const char* from =
        perftrack_has_bytes(&piece) != 0 ? piece.data : reinterpret_cast<const char*>(&piece.word);
    bytes = std::copy_n(from, perftrack_piece_size(&piece), bytes);
  }
  return bytes;
}

}  // namespace perftrack::record
