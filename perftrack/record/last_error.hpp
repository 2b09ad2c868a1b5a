// The recorder has a C++ runtime of its own, so no exception may leave it. Its functions return a
// status, and leave the message for perftrack_last_error.
#ifndef PERFTRACK_RECORD_LAST_ERROR_HPP_
#define PERFTRACK_RECORD_LAST_ERROR_HPP_

#include <exception>
#include <new>

namespace perftrack::record {

// For this thread. A null message means that memory ran out.
void SetLastError(const char* message) noexcept;

// Runs the action. Returns 0, or -1 if it throws.
template <class Action>
int StatusOf(Action action) noexcept {
  try {
    action();
    return 0;
  } catch (const std::bad_alloc&) {
    SetLastError(nullptr);
  } catch (const std::exception& error) {
    SetLastError(error.what());
  }
  return -1;
}

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_LAST_ERROR_HPP_
