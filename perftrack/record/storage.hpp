// This process's store: the memory, or the live file, that shards take their blocks from.
#ifndef PERFTRACK_RECORD_STORAGE_HPP_
#define PERFTRACK_RECORD_STORAGE_HPP_

#include <optional>

#include "perftrack/store/view.hpp"

namespace perftrack::record::storage {

// Rises at each reset. It is never 0.
inline constinit std::atomic<std::uint32_t> epoch = 1;

// Any thread. `size` is a multiple of 64. The first call opens the store. Null without memory.
store::Block* TakeBlock(std::size_t size);

// Null until the store is open.
store::Header* OpenHeader();

// Empty until the store is open.
std::optional<store::View> View();

// These leave the reader of the store a fact, if the store is open.
void Flag(store::Flags flag);
void NoteClock(double ticks_per_second);
void NoteRunning(std::uint64_t now_ns);

// These two hold in forked children too. NamePlace returns false without memory.
void SetCost(std::string_view category, std::uint64_t femtoseconds);
bool NamePlace(std::uint32_t place, std::string_view module, std::string_view category,
               std::string_view key);

// Starts the wall time, the notices and a new epoch from now.
void Restart();

// The name, without an extension, of this process's files.
std::string_view FileStem();

// Once the snapshot that replaces it is in place.
void RemoveLiveFile();

// Says on stderr that the output directory has failed, the first time only.
void ComplainOnce(std::string_view message);

// In a forked child: lets go of the parent's store.
void Forget();

}  // namespace perftrack::record::storage

#endif  // PERFTRACK_RECORD_STORAGE_HPP_
