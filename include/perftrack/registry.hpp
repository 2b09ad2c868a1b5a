// Reading what this process has recorded. All of it is safe while other threads record.
#ifndef PERFTRACK_REGISTRY_HPP_
#define PERFTRACK_REGISTRY_HPP_

#include <perftrack/snapshot.hpp>

namespace perftrack {

// All that live and ended threads have recorded since the last Reset, with its costs.
PERFTRACK_API Snapshot TakeSnapshot();

// Later snapshots start from here. A scope that is open belongs to the time before.
PERFTRACK_API void Reset();

// Growth in all threads since construction, for unit tests. Reset does not affect it.
class PERFTRACK_API Watch {
 public:
  Watch();

  std::uint64_t Count(CategoryName category, std::string_view key) const;
  std::uint64_t Total(CategoryName category) const;

 private:
  Snapshot Growth() const;

  Snapshot start_;
  std::uint32_t forks_;
};

}  // namespace perftrack

#endif  // PERFTRACK_REGISTRY_HPP_
