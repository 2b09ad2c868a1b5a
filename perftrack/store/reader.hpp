// The one reader of stores, in this process or in a file.
#ifndef PERFTRACK_STORE_READER_HPP_
#define PERFTRACK_STORE_READER_HPP_

#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/store/view.hpp"

namespace perftrack::store {

enum class Span {
  kSinceReset,
  kLifetime,  // Counts only.
};

// With the costs that the process has set.
std::shared_ptr<detail::SnapshotData> Read(const View& view, Span span);

// Moves every baseline up to its count. The view must be of this process's own store.
void MoveBaselines(const View& view);

}  // namespace perftrack::store

#endif  // PERFTRACK_STORE_READER_HPP_
