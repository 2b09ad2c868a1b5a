// A shard is all that one thread writes to. When the thread ends, the next one takes the shard over
// with its counts, so memory follows the number of threads that live at once.
#ifndef PERFTRACK_RECORD_SHARD_HPP_
#define PERFTRACK_RECORD_SHARD_HPP_

#include <bitset>
#include <span>

#include "perftrack/model/key_text.hpp"
#include "perftrack/os/guards.hpp"
#include "perftrack/record/modules.hpp"
#include "perftrack/record/timer_stack.hpp"
#include "perftrack/store/layout.hpp"

struct perftrack_pointers {
  perftrack_thread* thread;
  alignas(PERFTRACK_COUNTERS_AT_) perftrack_counters* counters;
};

extern "C" PERFTRACK_API constinit thread_local perftrack_pointers perftrack_current;

namespace perftrack::record {

// Room on the stack for the words of some pieces. Room for all 64 that a key may have would cost
// each thread another page.
#define PERFTRACK_WORDS_FOR(pieces) \
  (static_cast<perftrack_words*>(__builtin_alloca((pieces).size() * sizeof(perftrack_words))))

struct VmSampling {
  std::uint32_t generation;  // Of the rate that the next sample was drawn at; 0 if none was.
  std::uint64_t rate;
  std::uint64_t steps_after;  // From the next sample to the end of its period.
};

// All zero is a valid empty shard. Only its thread may use it.
struct Shard {
  static Shard& Of(perftrack_thread* thread) {
    return *reinterpret_cast<Shard*>(reinterpret_cast<char*>(thread) - offsetof(Shard, thread));
  }

  // The calling thread's, or an empty one that it must not write to.
  static Shard& Current() { return Of(perftrack_current.thread); }

  // Zeroed room for a record, or null. Readers see it after Publish; a caller that does not publish
  // it must zero it again.
  perftrack_record* Reserve(store::Type type, std::size_t size, std::uint32_t key);
  void Publish(const perftrack_record& record);

  template <class T>
  T* Reserve(store::Type type, std::uint32_t key, std::size_t extra = 0) {
    return reinterpret_cast<T*>(Reserve(type, sizeof(T) + extra, key));
  }

  PERFTRACK_ALWAYS_INLINE_ perftrack_cell* Find(std::uint32_t tag,
                                                std::span<const perftrack_piece> pieces) const {
    auto* words = PERFTRACK_WORDS_FOR(pieces);
    return perftrack_find(&thread, tag, pieces.data(), pieces.size(), words);
  }

  // Makes room in the hash table for one more cell.
  bool MakeRoom();
  void Insert(perftrack_cell& cell);

  // A cell that only leads from its signature to `body`, or null.
  perftrack_cell* AddPrivate(std::uint32_t tag, std::span<const perftrack_piece> pieces,
                             void* body);

  // One that leads from two addresses to a private record. It is found with FindLink.
  void Link(const void* from, const void* via, void* record);
  void* FindLink(const void* from, const void* via) const;

  // Uniform from 0 to `bound` - 1.
  static std::uint64_t Draw(std::uint64_t& random, std::uint64_t bound) {
    const std::uint64_t bits = perftrack_hash_word(random += 0x9e3779b97f4a7c15, 0);
    return static_cast<std::uint64_t>((__uint128_t{perftrack_mix(bits, random | 1)} * bound) >> 64);
  }

  // First what few threads touch, so that the rest shares one page with the first slots.
  model::KeyText category_text;
  model::KeyText key_text;
  alignas(4096) TimerStack timers;
  VmSampling vm;
  std::uint64_t random;
  store::Block* block;
  store::Counters* counters;
  std::size_t cell_count;
  Shard* next;  // Of all shards.
  Shard* next_free;
  pid_t owner;  // 0 while it is free.
  std::bitset<kMostModules> named_modules;
  perftrack_cell* first_table[64];
  perftrack_thread thread;
};

std::size_t SignatureSize(std::span<const perftrack_piece> pieces);
// Writes the signature of `pieces` into a cell, and returns its end.
char* Sign(perftrack_cell& cell, std::uint32_t tag, std::span<const perftrack_piece> pieces);

// The calling thread's shard, for as long as it is inside the library. If it already was, because
// this is a signal handler or an allocator that records, it gets a spare one and must not wait.
class Entry : os::KeepErrno {
 public:
  Entry();
  ~Entry();

  // Null if the thread is muted or no shard can be had.
  Shard* shard() const { return shard_; }
  // How many entries of this thread are under way beneath this one.
  unsigned depth() const { return depth_; }
  // Demangling calls malloc. If that records a type too, the chain must end somewhere.
  bool MayDemangle() const { return depth_ < 2; }

  // Points this thread's perftrack_row_cache at `offset` into the shard, for as long as it has it.
  void FillRowCache(std::intptr_t offset, std::uint64_t* counts) const;

 private:
  [[no_unique_address]] os::Unsanitized unsanitized_;
  unsigned depth_;
  Shard* shard_ = nullptr;
};

// The calling thread records nothing while this lives.
class Muted : os::Guard {
 public:
  Muted();
  ~Muted();

 private:
  os::Uninterrupted uninterrupted_;  // A signal handler's events would be lost.
  perftrack_pointers before_;
};

// Has every thread draw its next VM sample afresh.
void RestartVmCountdowns();

// In a forked child.
void ForgetShards();

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_SHARD_HPP_
