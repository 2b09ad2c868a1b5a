#ifndef TESTS_RECORD_TASK_HPP_
#define TESTS_RECORD_TASK_HPP_

#include <coroutine>

namespace perftrack::test {

// A coroutine that starts at once, and that whoever has its handle may resume.
struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

}  // namespace perftrack::test

#endif  // TESTS_RECORD_TASK_HPP_
