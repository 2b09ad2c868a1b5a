#include "perftrack/record/storage.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "perftrack/os/memory.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/record/complain.hpp"
#include "perftrack/record/lock.hpp"
#include "perftrack/record/output.hpp"
#include "perftrack/record/settings.hpp"

namespace perftrack::record {
namespace storage {
namespace {

using store::Block;
using store::Fact;
using store::kRelease;
using store::Load;
using store::Store;

constexpr std::size_t kChunkUnit = std::size_t{64} * 1024;  // A whole number of pages anywhere.
// All the disk that a process with a few keys takes.
constexpr std::size_t kFirstFileChunk = std::size_t{12} * 1024;
constexpr std::size_t kLargestChunk = std::size_t{1} << 30;
// Kept back for what the totals need, in case the system gives no more.
constexpr std::size_t kReserve = std::size_t{16} * 1024;

struct Chunk {
  char* start;
  std::size_t size;
  bool in_file;
};

// A fact belongs to the process and not to a shard, and so goes into each of its stores.
struct KeptFact {
  KeptFact* next;
  Fact* stored;  // Its copy in the current store.
  Fact fact;     // Its text follows.
};

// Changed under Lock.
struct State {
  std::atomic<store::Header*> header;
  store::Header early_header;
  std::array<Chunk, 256> chunks;
  std::atomic<std::size_t> chunk_count;
  std::size_t total_size;
  std::size_t taken;  // Of the last chunk.
  bool file_grows;
  std::atomic<bool> complained;
};

constinit State state{};
constinit KeptFact* facts = nullptr;

constexpr std::size_t RoundUp(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}

void GiveUpFile() {
  const int cause = errno;
  const Settings& settings = GetSettings();
  // If `run` has ended and taken its directory away, it has said what is missing.
  if (!settings.run || cause != ENOENT) {
    ComplainOnce({"cannot write in ", std::string_view(settings.directory).substr(0, 400), ": ",
                  strerrordesc_np(cause), "; counting in memory"});
  }
  state.file_grows = false;
  Flag(store::kFileIncomplete);
}

void DoWithoutFile() {
  output::NoteLoss(errno);
  GiveUpFile();
}

Block* Carve(std::size_t size) {
  auto* block = reinterpret_cast<Block*>(state.chunks[state.chunk_count - 1].start + state.taken);
  state.taken += size;
  block->address = block;
  Store(block->size, static_cast<std::uint32_t>(size), kRelease);
  return block;
}

std::size_t Room() {
  return state.chunk_count == 0 ? 0 : state.chunks[state.chunk_count - 1].size - state.taken;
}

void Append(std::span<char> chunk) {
  // In a file the chain of blocks runs on into the next chunk.
  if (Room() != 0) Carve(Room());
  state.chunks[state.chunk_count] = {chunk.data(), chunk.size(), state.file_grows};
  ++state.chunk_count;
  state.taken = 0;
  state.total_size += chunk.size();
  if (state.file_grows && output::HasOwnFile()) Store(Header().size, state.total_size);
}

bool AddChunk(std::size_t least) {
  if (state.chunk_count == state.chunks.size()) return false;
  const os::Uninterrupted uninterrupted;
  const std::size_t most = std::min<std::size_t>(kLargestChunk, GetSettings().max_memory / 32);
  const std::size_t size =
      RoundUp(std::max(std::min(state.total_size / 4, most), least), kChunkUnit);
  if (state.file_grows) {
    if (const std::span<char> chunk = output::Extend(size); !chunk.empty()) {
      Append(chunk);
      return true;
    }
    GiveUpFile();
  }
  void* start = os::MapZeros(size);
  if (start == nullptr) {
    Flag(store::kSystemRefusedMemory);
    return false;
  }
  Append({static_cast<char*>(start), size});
  return true;
}

bool BeginFile() {
  if (GetSettings().destination != Destination::kDirectory) return false;
  const std::span<char> chunk = output::Begin(RoundUp(kFirstFileChunk, os::PageSize()));
  state.file_grows = !chunk.empty();
  state.file_grows ? Append(chunk) : DoWithoutFile();
  return state.file_grows;
}

Block* Take(std::size_t size, Need need) {
  if (!budget::Allows(size, need)) return nullptr;
  const bool in_small_chunk = state.file_grows && state.chunk_count == 1;
  if (Room() < size + (in_small_chunk ? 0 : kReserve) && !AddChunk(size + kReserve) &&
      (need < Need::kConstant || Room() < size))
    return nullptr;
  budget::Spend(size);
  return Carve(size);
}

bool Publish(KeptFact& kept) {
  const std::size_t size = SizeOf(kept.fact.item);
  Block* block = Take(RoundUp(sizeof(Block) + size, 64), Need::kTotals);
  if (block == nullptr) return false;
  kept.stored = static_cast<Fact*>(std::memcpy(block + 1, &kept.fact, size));
  Store(block->used, static_cast<std::uint32_t>(size), kRelease);
  return true;
}

bool OpenLocked() {
  if (IsOpen()) return true;
  const os::Uninterrupted uninterrupted;
  const Settings& settings = GetSettings();
  if (!BeginFile() && !AddChunk(sizeof(store::Header))) return false;

  auto& header = *new (state.chunks[0].start) store::Header{};
  state.taken = sizeof header;
  store::kMagic.copy(header.magic, sizeof header.magic);
  header.version = store::kVersion;
  const store::Header& early = state.early_header;
  header.flags = Load(early.flags);
  header.dropped.count = Load(early.dropped.count);
  header.size = state.total_size;
  header.resets = resets;
  header.max_keys = settings.max_keys;
  header.max_memory = settings.max_memory;
  header.seen_ns = os::Nanoseconds();
  header.started_ns = Load(early.started_ns) != 0 ? Load(early.started_ns) : header.seen_ns;
  header.pid = static_cast<std::uint32_t>(getpid());
  for (const Split split : kSplits) {
    if (settings.by.Has(split)) header.splits |= 1U << static_cast<unsigned>(split);
  }
  if (settings.rank && settings.rank_pid == getpid()) header.rank = *settings.rank + 1;
  std::memcpy(header.host, os::HostName().data(), sizeof header.host);
  const std::string_view command = os::CommandLine(header.command).substr(0, sizeof header.command);
  std::memmove(header.command, command.data(), command.size());
  header.command_size = static_cast<std::uint32_t>(command.size());
  state.header = &header;
  for (KeptFact* kept = facts; kept != nullptr; kept = kept->next) Publish(*kept);

  // Only now may a reader of the directory find the file.
  if (state.chunks[0].in_file && !output::Reveal()) DoWithoutFile();
  return true;
}

}  // namespace

Block* TakeBlock(std::size_t size, Need need) {
  const Lock lock;
  return OpenLocked() ? Take(size, need) : nullptr;
}

bool Open() {
  if (IsOpen()) return true;
  const os::KeepErrno keep_errno;
  const Lock lock;
  return OpenLocked();
}

bool IsOpen() { return state.header != nullptr; }

store::Header& Header() {
  store::Header* header = state.header;
  return header != nullptr ? *header : state.early_header;
}

store::View View() {
  // A shard may move on to a new chunk meanwhile, but then all that is missed is its newest items.
  std::vector<std::string_view> chunks(state.chunk_count);
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    chunks[i] = {state.chunks[i].start, state.chunks[i].size};
  }
  return store::View(chunks);
}

void Flag(store::Flags flag) {
  if (!HasFlag(flag)) std::atomic_ref(Header().flags) |= flag;
}

void Count(store::Counter& counter) { ++std::atomic_ref(counter.count); }

void NoteRunning(std::uint64_t now_ns) {
  if (now_ns > Load(Header().seen_ns)) Store(Header().seen_ns, now_ns);
}

const Fact* AddFact(store::Type type, std::uint32_t id, const store::Name& name,
                    std::uint64_t number) {
  const std::size_t size = RoundUp(sizeof(Fact) + SizeOf(name), 8);
  if (!budget::Allows(size, Need::kConstant)) return nullptr;
  auto* kept = static_cast<KeptFact*>(os::AllocateForever(offsetof(KeptFact, fact) + size));
  if (kept == nullptr) return nullptr;
  budget::Spend(size);
  kept->fact.item = {type, static_cast<std::uint16_t>(size / 8), id};
  kept->fact.number = number;
  WriteName(kept->fact, sizeof(Fact), name);
  if (IsOpen() && !Publish(*kept)) return nullptr;
  kept->next = facts;
  Store(facts, kept, kRelease);  // Whole before it is listed, in case of a fork.
  return &kept->fact;
}

void SetCost(std::string_view category, std::uint64_t femtoseconds) {
  const Lock lock;
  for (KeptFact* kept = facts; kept != nullptr; kept = kept->next) {
    if (kept->fact.item.type != store::Type::kCost || NameOf(kept->fact).key != category) continue;
    kept->fact.number = femtoseconds;
    if (kept->stored != nullptr) Store(kept->stored->number, femtoseconds);
    return;
  }
  if (AddFact(store::Type::kCost, 0, {{}, {}, category}, femtoseconds) == nullptr)
    throw std::bad_alloc();
}

bool IsAllInFile() {
  const Lock lock;
  return state.file_grows && output::IsVisible();
}

void RemoveLiveFile() {
  const Lock lock;
  state.file_grows = false;
  output::Replaced();
}

void ComplainOnce(std::initializer_list<std::string_view> message) {
  if (!state.complained.exchange(true)) Complain(message);
}

void Forget() {
  // Scopes that were open at the fork still point into the store, and must not write to the file.
  for (std::size_t i = 0; i < state.chunk_count; ++i) {
    const Chunk& chunk = state.chunks[i];
    // In the spare file, a tag comes before the chunk.
    const std::size_t tag = reinterpret_cast<std::uintptr_t>(chunk.start) % os::PageSize();
    if (chunk.in_file) os::ReplaceWithZeros(chunk.start - tag, chunk.size + tag);
  }
  output::Forget();
  const bool complained = state.complained;
  new (&state) State{};
  state.complained = complained;
  for (KeptFact* kept = facts; kept != nullptr; kept = kept->next) kept->stored = nullptr;
  budget::spent = 0;
}

}  // namespace storage

}  // namespace perftrack::record
