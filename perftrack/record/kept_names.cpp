// The lasting copies of the names of categories that are made at run time.
#include <perftrack/detail/abi.h>

#include <array>

#include "perftrack/os/guards.hpp"
#include "perftrack/os/memory.hpp"
#include "perftrack/record/budget.hpp"
#include "perftrack/text/hash.hpp"

// A hash table whose chains only grow at their heads, so it needs no lock.
const char* perftrack_v1_keep_name(const char* data, size_t size) noexcept {
  using namespace perftrack;
  struct Kept {
    const Kept* next;
    std::string_view name;
  };
  static constinit std::array<std::atomic<const Kept*>, 4096> chains{};
  const os::KeepErrno keep_errno;
  const os::Unsanitized unsanitized;
  const std::string_view name(data, size);
  auto& chain = chains[text::HashText(name) % chains.size()];
  for (const Kept* kept = chain; kept != nullptr; kept = kept->next) {
    if (kept->name == name) return kept->name.data();
  }
  const std::size_t bytes = sizeof(Kept) + size + 1;
  if (!record::budget::Allows(bytes, record::Need::kConstant)) return nullptr;
  auto* added = static_cast<Kept*>(os::AllocateForever(bytes));
  if (added == nullptr) return nullptr;
  record::budget::Spend(bytes);
  char* copy = reinterpret_cast<char*>(added + 1);
  *added = {chain, {copy, name.copy(copy, size)}};
  while (!chain.compare_exchange_weak(added->next, added)) continue;
  return copy;
}
