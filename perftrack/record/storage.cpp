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

namespace perftrack::record::storage {
namespace {

using store::Block;
using store::Header;
using store::Load;
using store::Store;

constexpr auto kRelease = std::memory_order_release;
constexpr std::size_t kChunkUnit = std::size_t{64} * 1024;  // A whole number of pages anywhere.
constexpr std::size_t kLargestChunk = std::size_t{1} << 30;

struct Chunk {
  char* start;
  std::size_t size;
  bool in_file;
};

// A record that belongs to the process and not to a shard, and so goes into each of its stores.
struct Lasting {
  Lasting* next;
  perftrack_record* stored;  // Its copy in the current store.
  perftrack_record record;   // The rest of it follows.
};

// Changed under Lock.
struct State {
  std::atomic<Header*> header;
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
constinit Lasting* costs = nullptr;
constinit Lasting* places = nullptr;
constinit std::uint64_t started_ns = 0;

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
  Store(block->size, static_cast<std::uint32_t>(size), kRelease);
  return block;
}

std::size_t Room() {
  return state.chunk_count == 0 ? 0 : state.chunks[state.chunk_count - 1].size - state.taken;
}

bool AddChunk(std::size_t least) {
  if (state.chunk_count == state.chunks.size()) return false;
  const std::size_t size =
      RoundUp(std::clamp(state.total_size / 4, least, kLargestChunk), kChunkUnit);
  void* start = state.file_grows ? state.file.Extend(size) : nullptr;
  if (start == nullptr && state.file_grows) GiveUpFile();
  if (start == nullptr) start = os::MapZeros(size, os::Use::kDense);
  if (start == nullptr) return false;

  // In a file the chain of blocks runs on into the next chunk.
  if (Room() != 0) Carve(Room());
  state.chunks[state.chunk_count] = {static_cast<char*>(start), size, state.file_grows};
  ++state.chunk_count;
  state.taken = 0;
  state.total_size += size;
  if (state.file_grows && state.header != nullptr)
    Store(state.header.load()->size, state.total_size);
  return true;
}

Block* Take(std::size_t size) { return Room() >= size || AddChunk(size) ? Carve(size) : nullptr; }

bool Publish(Lasting& lasting) {
  const std::size_t size = std::size_t{lasting.record.words} * 8;
  Block* block = Take(RoundUp(sizeof(Block) + size, 64));
  if (block == nullptr) return false;
  lasting.stored = static_cast<perftrack_record*>(std::memcpy(block + 1, &lasting.record, size));
  Store(block->used, static_cast<std::uint32_t>(size), kRelease);
  return true;
}

// Adds `fixed`, followed by the texts, to `list` and to the store if that is open.
template <class Fixed>
bool Keep(Lasting*& list, store::Type type, Fixed fixed,
          std::initializer_list<std::string_view> texts) {
  std::size_t size = sizeof fixed;
  for (const std::string_view text : texts) size += text.size();
  fixed.record.type = static_cast<std::uint16_t>(type);
  fixed.record.words = static_cast<std::uint16_t>(RoundUp(size, 8) / 8);
  auto* lasting = static_cast<Lasting*>(os::AllocateForever(sizeof(Lasting) + size));
  if (lasting == nullptr) return false;
  char* end = std::copy_n(reinterpret_cast<const char*>(&fixed), sizeof fixed,
                          reinterpret_cast<char*>(lasting) + offsetof(Lasting, record));
  for (const std::string_view text : texts) end = std::copy(text.begin(), text.end(), end);
  lasting->next = list;
  Store(list, lasting, kRelease);  // Whole before it is listed, in case of a fork.
  return state.header == nullptr || Publish(*lasting);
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

bool Open(const Settings& settings) {
  const bool wants_file = settings.destination == Destination::kDirectory;
  if (wants_file) CreateFile();
  const bool mapped = AddChunk(sizeof(Header));
  if (wants_file && !state.file_grows) state.file.Remove();
  if (!mapped) return false;

  auto& header = *reinterpret_cast<Header*>(state.chunks[0].start);
  state.taken = sizeof header;
  store::kMagic.copy(header.magic, sizeof header.magic);
  header.version = store::kVersion;
  header.size = state.total_size;
  header.epoch = epoch;
  header.max_keys = settings.max_keys;
  header.seen_ns = os::Nanoseconds();
  header.started_ns = started_ns != 0 ? started_ns : header.seen_ns;
  std::memcpy(header.host, os::HostName().data(), sizeof header.host);
  const std::string_view command = os::CommandLine(header.command).substr(0, sizeof header.command);
  std::memmove(header.command, command.data(), command.size());
  header.command_size = static_cast<std::uint32_t>(command.size());
  state.header = &header;
  for (Lasting* list : {costs, places}) {
    for (; list != nullptr; list = list->next) Publish(*list);
  }

  // Only now may a reader of the directory find the file.
  if (state.file_grows && !state.file.Reveal()) {
    GiveUpFile();
    state.file.Remove();
  }
  return true;
}

}  // namespace

Block* TakeBlock(std::size_t size) {
  const Settings& settings = GetSettings();
  const Lock lock;
  return state.header != nullptr || Open(settings) ? Take(size) : nullptr;
}

Header* OpenHeader() { return state.header.load(std::memory_order_acquire); }

std::optional<store::View> View() {
  if (OpenHeader() == nullptr) return std::nullopt;
  // A shard may move on to a new chunk meanwhile, but then all that is missed is its newest
  // records.
  std::vector<std::string_view> chunks(state.chunk_count);
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    chunks[i] = {state.chunks[i].start, state.chunks[i].size};
  }
  return store::View(chunks);
}

void Flag(store::Flags flag) {
  Header* header = OpenHeader();
  if (header != nullptr && (Load(header->flags) & flag) == 0)
    std::atomic_ref(header->flags) |= flag;
}

void NoteClock(double ticks_per_second) {
  Header* header = OpenHeader();
  if (header == nullptr || Load(header->slowest_clock) == ticks_per_second) return;
  const Lock lock;
  const double slowest = Load(header->slowest_clock);
  Store(header->fastest_clock,
        std::max(slowest == 0 ? 0 : Load(header->fastest_clock), ticks_per_second));
  if (slowest == 0 || ticks_per_second < slowest)
    Store(header->slowest_clock, ticks_per_second, kRelease);
}

void NoteRunning(std::uint64_t now_ns) {
  Header* header = OpenHeader();
  if (header != nullptr && now_ns > Load(header->seen_ns)) Store(header->seen_ns, now_ns);
}

void SetCost(std::string_view category, std::uint64_t femtoseconds) {
  const auto as_cost = [](perftrack_record* record) {
    return reinterpret_cast<store::Cost*>(record);
  };
  const Lock lock;
  for (Lasting* cost = costs; cost != nullptr; cost = cost->next) {
    if (store::NameOf(*as_cost(&cost->record)) != category) continue;
    as_cost(&cost->record)->femtoseconds = femtoseconds;
    if (cost->stored != nullptr) Store(as_cost(cost->stored)->femtoseconds, femtoseconds);
    return;
  }
  if (!Keep(costs, store::Type::kCost, store::Cost{{}, femtoseconds, category.size()},
            {category})) {
    Flag(store::kEventsDropped);
  }
}

bool NamePlace(std::uint32_t place, std::string_view module, std::string_view category,
               std::string_view key) {
  const store::Place fixed{{0, 0, place},
                           static_cast<std::uint16_t>(module.size()),
                           static_cast<std::uint16_t>(category.size()),
                           static_cast<std::uint32_t>(key.size())};
  const Lock lock;
  return Keep(places, store::Type::kPlace, fixed, {module, category, key});
}

void Restart() {
  const Lock lock;
  started_ns = os::Nanoseconds();
  const std::uint32_t next = std::max<std::uint32_t>(epoch + 1, 1);
  if (Header* header = state.header; header != nullptr) {
    Store(header->started_ns, started_ns);
    Store(header->slowest_clock, 0);
    std::atomic_ref(header->flags) &= ~std::uint32_t{store::kEventsDropped};
    Store(header->epoch, next, kRelease);
  }
  epoch.exchange(next);  // What the caller reads next must not be read before this.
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
  for (Lasting* cost = costs; cost != nullptr; cost = cost->next) cost->stored = nullptr;
  Restart();
}

}  // namespace perftrack::record::storage
