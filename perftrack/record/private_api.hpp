// What the recorder exports for the C++ library alone. Each function returns a status, as those of
// <perftrack/functions.h> do.
//
// The two libraries are built together, so they agree on types, but each has its own heap. An
// object crosses as a shared_ptr to const: the C++ library only reads it, and the pointer's deleter
// frees it in the recorder.
#ifndef PERFTRACK_RECORD_PRIVATE_API_HPP_
#define PERFTRACK_RECORD_PRIVATE_API_HPP_

#include <memory>
#include <span>
#include <string_view>

#include "perftrack/model/snapshot_data.hpp"

namespace perftrack::record {
using SharedData = std::shared_ptr<const detail::SnapshotData>;
}

PERFTRACK_EXTERN_ int perftrack_private_take_snapshot(perftrack::record::SharedData* data) noexcept;
PERFTRACK_EXTERN_ int perftrack_private_take_and_reset(
    perftrack::record::SharedData* data) noexcept;

PERFTRACK_EXTERN_ int perftrack_private_measure_costs(
    std::shared_ptr<const perftrack::CostModel>* costs) noexcept;

// A null `read` restores the default clock. It must not throw, and `context` must last for ever.
PERFTRACK_EXTERN_ int perftrack_private_set_clock(std::uint64_t (*read)(void* context),
                                                  void* context, double ticks_per_second) noexcept;

// This one returns its answer.
PERFTRACK_EXTERN_ bool perftrack_private_is_live_file(std::string_view first_bytes) noexcept;

PERFTRACK_EXTERN_ int perftrack_private_read_live_file(
    std::span<const std::string_view> chunks, bool running,
    perftrack::record::SharedData* data) noexcept;

#endif  // PERFTRACK_RECORD_PRIVATE_API_HPP_
