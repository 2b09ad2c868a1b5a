// Keys compete for seats in a small table. A key's own uses raise its score, and those of its
// rivals wear it down. Naming keys at random would be simpler, but one-off keys would then fill the
// room.
#include "perftrack/record/heavy_keys.hpp"

#include <array>
#include <atomic>

namespace perftrack::record::heavy_keys {
namespace {

constexpr std::uint32_t kMostKeys = 16'384;
// The uses that earn a name double as the room fills, so that some is left for heavier keys.
constexpr std::uint32_t kFirstUses = 100;
constexpr std::uint32_t kKeysPerDoubling = 1024;
// A rival takes off only 1, so that heavy keys which share a seat do not keep each other out.
constexpr std::uint32_t kScorePerUse = 4;

struct alignas(8) Seat {
  std::uint32_t hash;
  std::uint32_t score;
};

constinit std::array<std::atomic<Seat>, 4096> seats{};
constinit std::atomic<std::uint32_t> admitted = 0;

}  // namespace

bool Admit(std::uint32_t hash) {
  std::uint32_t count = admitted;
  if (count == kMostKeys) return false;
  // Threads may overwrite each other's scores, which only moves the moment when a key is named.
  std::atomic<Seat>& seat = seats[hash % seats.size()];
  Seat next = seat.load(std::memory_order_relaxed);
  if (next.score == 0) next.hash = hash;
  next.score = next.hash == hash ? next.score + kScorePerUse : next.score - 1;
  const bool earned = next.hash == hash &&
                      next.score >= (kScorePerUse * kFirstUses) << (count / kKeysPerDoubling) &&
                      admitted.compare_exchange_strong(count, count + 1);
  seat.store(earned ? Seat{} : next, std::memory_order_relaxed);
  return earned;
}

std::uint32_t Count() { return admitted; }

void Forget() { admitted = 0; }

}  // namespace perftrack::record::heavy_keys
