// The only use of TBB's scheduler. ThreadSanitizer cannot see how a stock libtbb orders its tasks,
// so this file is built without it, and orders the work again with a mutex, which it does see.
#include "perftrack/import/workers.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <utility>

namespace perftrack::importing {

void RunWorkers(std::size_t most, const std::function<void()>& work) {
  if (most <= 1) return work();
  most = std::min<std::size_t>(most, tbb::this_task_arena::max_concurrency());

  static constinit std::mutex mutex;  // The making of a local one would itself need ordering.
  std::exception_ptr first_error;
  const auto hand_over = [&](std::exception_ptr error = nullptr) {
    const std::lock_guard lock(mutex);
    if (!first_error) first_error = error;
    error = nullptr;
  };
  const auto task = [&](std::size_t) {
    hand_over();
    std::exception_ptr error;
    try {
      work();
    } catch (...) {
      error = std::current_exception();
    }
    hand_over(std::move(error));
  };
  hand_over();
  tbb::parallel_for(std::size_t{0}, most, task, tbb::simple_partitioner());
  hand_over();
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace perftrack::importing
