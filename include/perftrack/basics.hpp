// What every C++ program can call, from C++11 on and with any standard library. It is all inline
// code over the recorder's C functions. A failure throws Error; without exceptions, it prints the
// message and aborts.
#ifndef PERFTRACK_BASICS_HPP_
#define PERFTRACK_BASICS_HPP_

#include <perftrack/functions.h>

#include <cerrno>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <memory>
#include <perftrack/category.hpp>
#include <perftrack/error.hpp>
#include <string>
#if __cplusplus >= 201703L
#include <string_view>
#endif

// The linker keeps one copy of an inline function, so the copies that abort have other names.
#ifdef __cpp_exceptions
#define PERFTRACK_MAY_FAIL_ inline
#else
#define PERFTRACK_MAY_FAIL_ inline __attribute__((abi_tag("aborts")))
#endif

namespace perftrack {
namespace detail {

#if __cplusplus >= 201703L
using KeyName = std::string_view;
#else
using KeyName = CategoryName;
#endif

[[noreturn]] PERFTRACK_MAY_FAIL_ void Fail(const char* message) {
#ifdef __cpp_exceptions
  throw Error(message);
#else
  fprintf(stderr, "perftrack: %s\n", message);
  std::abort();
#endif
}

PERFTRACK_MAY_FAIL_ void CheckStatus(int status) {
  if (status != 0) Fail(perftrack_last_error());
}

}  // namespace detail

// Events by category with their estimated costs, then values, timers and the VM profile.
PERFTRACK_MAY_FAIL_ void DumpStats(std::ostream& out = std::cout) {
  perftrack_report* report = nullptr;
  detail::CheckStatus(perftrack_report_stats(&report));
  const std::shared_ptr<perftrack_report> owner(report, perftrack_report_free);
  errno = 0;
  if (out.write(report->text, static_cast<std::streamsize>(report->size)).flush()) return;
  const char* cause = errno != 0 ? std::strerror(errno) : "the stream has failed";
  detail::Fail((std::string("cannot write the output: ") + cause).c_str());
}

// Whether tracking is on, and some loaded code has recording compiled in.
inline bool IsRecording() noexcept { return perftrack_is_recording() != 0; }

// Later snapshots start from here. It is safe while other threads record.
PERFTRACK_MAY_FAIL_ void Reset() { detail::CheckStatus(perftrack_reset()); }

// Prices a category in this process's later snapshots, in place of any measured cost. Any thread.
PERFTRACK_MAY_FAIL_ void SetCost(CategoryName category, std::chrono::duration<double> per_event) {
  detail::CheckStatus(
      perftrack_set_cost_sized(category.data(), category.size(), per_event.count()));
}

// What all threads have counted since construction, for unit tests. Reset does not affect it. Count
// and Total fail unless IsRecording(), or if PERFTRACK leaves the category out. Otherwise a test
// that expects 0 could pass because nothing was being counted.
class Watch {
 public:
  PERFTRACK_MAY_FAIL_ Watch() {
    perftrack_watch* watch = nullptr;
    detail::CheckStatus(perftrack_watch_start(&watch));
    watch_.reset(watch, perftrack_watch_free);
  }

  // A move is a copy, so that a watch is still usable after it.
  Watch(const Watch&) = default;
  Watch& operator=(const Watch&) = default;

  PERFTRACK_MAY_FAIL_ std::uint64_t Count(CategoryName category, detail::KeyName key) const {
    return Growth(category, key.data() != nullptr ? key.data() : "", key.size());
  }
  PERFTRACK_MAY_FAIL_ std::uint64_t Total(CategoryName category) const {
    return Growth(category, nullptr, 0);
  }

 private:
  PERFTRACK_MAY_FAIL_ std::uint64_t Growth(CategoryName category, const char* key,
                                           std::size_t key_size) const {
    std::uint64_t count = 0;
    detail::CheckStatus(perftrack_watch_count(watch_.get(), category.data(), category.size(), key,
                                              key_size, &count));
    return count;
  }

  std::shared_ptr<perftrack_watch> watch_;
};

}  // namespace perftrack

#endif  // PERFTRACK_BASICS_HPP_
