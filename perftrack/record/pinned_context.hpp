// What the recorder exports for the library behind `run --exceptions`, so that a catch is counted
// in the scope and the stack of its throw.
#ifndef PERFTRACK_RECORD_PINNED_CONTEXT_HPP_
#define PERFTRACK_RECORD_PINNED_CONTEXT_HPP_

#include <perftrack/detail/attributes.h>

#include <cstdint>

// This thread's scope and stack, or 0 if neither is recorded.
PERFTRACK_EXTERN_ std::uint64_t perftrack_private_context() noexcept;

// Records this thread's events in `context`, a result of the function above, until it is given 0.
PERFTRACK_EXTERN_ void perftrack_private_pin_context(std::uint64_t context) noexcept;

#endif  // PERFTRACK_RECORD_PINNED_CONTEXT_HPP_
