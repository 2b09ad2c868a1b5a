#include "perftrack/record/storage.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "perftrack/os/growing_file.hpp"
#include "perftrack/os/memory.hpp"
#include "perftrack/os/process.hpp"
#include "perftrack/record/lock.hpp"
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
  os::GrowingFile file;
  std::array<char, 128> stem;
  std::atomic<bool> complained;
};

constinit State state{};
constinit KeptFact* facts = nullptr;

constexpr std::size_t RoundUp(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}

void GiveUpFile() {
  fmt::basic_memory_buffer<char, 1024> message;
  fmt::format_to(fmt::appender(message), "cannot write in {:.800}: {}; counting in memory",
                 std::string_view(GetSettings().directory), strerrordesc_np(errno));
  ComplainOnce({message.data(), message.size()});
  state.file_grows = false;
  Flag(store::kFileIncomplete);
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

bool AddChunk(std::size_t least) {
  if (state.chunk_count == state.chunks.size()) return false;
  const os::Uninterrupted uninterrupted;
  const std::size_t most = std::min<std::size_t>(kLargestChunk, GetSettings().max_memory / 32);
  const std::size_t size =
      RoundUp(std::max(std::min(state.total_size / 4, most), least), kChunkUnit);
  void* start = state.file_grows ? state.file.Extend(size) : nullptr;
  if (start == nullptr && state.file_grows) GiveUpFile();
  if (start == nullptr) start = os::MapZeros(size);
  if (start == nullptr) {
    Flag(store::kSystemRefusedMemory);
    return false;
  }
  // In a file the chain of blocks runs on into the next chunk.
  if (Room() != 0) Carve(Room());
  state.chunks[state.chunk_count] = {static_cast<char*>(start), size, state.file_grows};
  ++state.chunk_count;
  state.taken = 0;
  state.total_size += size;
  if (state.file_grows) Store(Header().size, state.total_size);
  return true;
}

Block* Take(std::size_t size, Need need) {
  if (!budget::Allows(size, need)) return nullptr;
  if (Room() < size + kReserve && !AddChunk(size + kReserve) &&
      (need == Need::kDetail || Room() < size))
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

// The random part keeps reused pids, and containers that share a host name, apart.
void CreateFile() {
  auto host = os::HostName();
  std::replace_if(
      host.begin(), host.end(), [](char c) { return c == '/' || c == '.'; }, '_');
  fmt::format_to_n(state.stem.data(), state.stem.size() - 1, "{}-{}-{:016x}", host.data(), getpid(),
                   os::RandomWord());
  fmt::memory_buffer name;
  fmt::format_to(fmt::appender(name), "{}.live", FileStem());
  state.file_grows = state.file.CreateHidden(GetSettings().directory, {name.data(), name.size()});
  if (!state.file_grows) GiveUpFile();
}

bool OpenLocked() {
  if (IsOpen()) return true;
  const os::Uninterrupted uninterrupted;
  const Settings& settings = GetSettings();
  const bool wants_file = settings.destination == Destination::kDirectory;
  if (wants_file) CreateFile();
  const bool mapped = AddChunk(sizeof(store::Header));
  if (wants_file && !state.file_grows) state.file.Remove();
  if (!mapped) return false;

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
  std::memcpy(header.host, os::HostName().data(), sizeof header.host);
  const std::string_view command = os::CommandLine(header.command).substr(0, sizeof header.command);
  std::memmove(header.command, command.data(), command.size());
  header.command_size = static_cast<std::uint32_t>(command.size());
  state.header = &header;
  for (KeptFact* kept = facts; kept != nullptr; kept = kept->next) Publish(*kept);

  // Only now may a reader of the directory find the file.
  if (state.file_grows && !state.file.Reveal()) {
    GiveUpFile();
    state.file.Remove();
  }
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
  std::uint32_t& flags = Header().flags;
  if ((Load(flags) & flag) == 0) std::atomic_ref(flags) |= flag;
}

void Count(store::Counter& counter) { ++std::atomic_ref(counter.count); }

void NoteRunning(std::uint64_t now_ns) {
  if (now_ns > Load(Header().seen_ns)) Store(Header().seen_ns, now_ns);
}

const Fact* AddFact(store::Type type, std::uint32_t id, const store::Name& name,
                    std::uint64_t number) {
  const std::size_t size = RoundUp(sizeof(Fact) + name.key.size() + name.category.size(), 8);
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

std::string_view FileStem() { return state.stem.data(); }

void RemoveLiveFile() {
  const Lock lock;
  state.file_grows = false;
  state.file.Remove();
}

void ComplainOnce(std::string_view message) {
  if (!state.complained.exchange(true)) Complain(message);
}

void Forget() {
  // Scopes that were open at the fork still point into the store, and must not write to the file.
  for (std::size_t i = 0; i < state.chunk_count; ++i) {
    if (state.chunks[i].in_file) os::ReplaceWithZeros(state.chunks[i].start, state.chunks[i].size);
  }
  const bool complained = state.complained;
  new (&state) State{};
  state.complained = complained;
  for (KeptFact* kept = facts; kept != nullptr; kept = kept->next) kept->stored = nullptr;
  budget::spent = 0;
}

}  // namespace storage

bool budget::Allows(std::size_t size, Need need) {
  const bool allowed = spent + size <= GetSettings().max_memory / 16 * static_cast<unsigned>(need);
  if (!allowed) storage::Flag(store::kMemoryLimitMet);
  return allowed;
}

}  // namespace perftrack::record
