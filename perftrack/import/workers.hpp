#ifndef PERFTRACK_IMPORT_WORKERS_HPP_
#define PERFTRACK_IMPORT_WORKERS_HPP_

#include <cstddef>
#include <functional>

namespace perftrack::importing {

// Calls `work` up to `most` times on TBB's threads, and at least once. The calls may or may not
// overlap, so each takes jobs until none is left. If any throw, one exception is passed on.
void RunWorkers(std::size_t most, const std::function<void()>& work);

}  // namespace perftrack::importing

#endif  // PERFTRACK_IMPORT_WORKERS_HPP_
