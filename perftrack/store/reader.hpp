// The one reader of stores, in this process or in a file.
#ifndef PERFTRACK_STORE_READER_HPP_
#define PERFTRACK_STORE_READER_HPP_

#include <optional>

#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/store/view.hpp"

namespace perftrack::store {

struct ReadOptions {
  // Moves the baselines up to what is read. Only for this process's own store, once its count of
  // resets has been raised.
  bool reset = false;
  bool discard = false;  // The result is not wanted.
  // Until when the open scopes are known to have run, if that is later than the store knows.
  std::uint64_t end_ns = 0;
  std::optional<std::uint64_t> end_ticks{};
};

// All since the last reset, with the costs that the process has set.
std::shared_ptr<detail::SnapshotData> Read(const View& view, const ReadOptions& options);

}  // namespace perftrack::store

#endif  // PERFTRACK_STORE_READER_HPP_
