#include "perftrack/record/budget.hpp"

#include "perftrack/record/storage.hpp"

namespace perftrack::record {

bool budget::Allows(std::size_t size, Need need) {
  const bool allowed = spent + size <= GetSettings().max_memory / 32 * static_cast<unsigned>(need);
  if (!allowed)
    storage::Flag(need == Need::kSplit ? store::kSplitLimitMet : store::kMemoryLimitMet);
  return allowed;
}

}  // namespace perftrack::record
