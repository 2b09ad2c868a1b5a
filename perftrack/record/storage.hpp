// This process's store: the memory, or the live file, that shards take their blocks from.
#ifndef PERFTRACK_RECORD_STORAGE_HPP_
#define PERFTRACK_RECORD_STORAGE_HPP_

#include <optional>

#include "perftrack/record/budget.hpp"
#include "perftrack/store/view.hpp"

namespace perftrack::record::storage {

inline constinit std::atomic<std::uint32_t> resets = 0;

// Any thread, with signals blocked. `size` is a multiple of 64. Null without memory.
store::Block* TakeBlock(std::size_t size, Need need);

// Opens the store if it is not open. False without memory.
bool Open();
bool IsOpen();

// Until the store is open, this is a stand-in. The real header takes over its flags, its count of
// dropped calls and its start time.
store::Header& Header();

// The store must be open.
store::View View();

void Flag(store::Flags flag);
inline bool HasFlag(store::Flags flag) { return (store::Load(Header().flags) & flag) != 0; }
void Count(store::Counter& counter);  // One of the header's, which all threads share.
void NoteRunning(std::uint64_t now_ns);

// Adds a fact to this store, and to those of forked children. Call it under Lock. Null without
// memory.
const store::Fact* AddFact(store::Type type, std::uint32_t id, const store::Name& name,
                           std::uint64_t number);

void SetCost(std::string_view category, std::uint64_t femtoseconds);

// Whether a reader of the output directory finds all of the store.
bool IsAllInFile();

// Once the snapshot that replaces it is in place.
void RemoveLiveFile();

// Says on stderr that the output directory has failed, the first time only.
void ComplainOnce(std::initializer_list<std::string_view> message);

// In a forked child: lets go of the parent's store.
void Forget();

}  // namespace perftrack::record::storage

#endif  // PERFTRACK_RECORD_STORAGE_HPP_
