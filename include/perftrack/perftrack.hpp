// The whole core: recording, snapshots, costs and text reports.
//
//   PERFTRACK_NOTE_EVENT("GC", "minor");
//   perftrack::DumpStats(std::cerr);
//
// Before C++20, or with another standard library than libstdc++, this gives the macros and
// <perftrack/basics.hpp>. Code that only records compiles faster with <perftrack/note.hpp>.
#ifndef PERFTRACK_PERFTRACK_HPP_
#define PERFTRACK_PERFTRACK_HPP_

#include <perftrack/basics.hpp>
#include <perftrack/has_cxx_api.hpp>
#include <perftrack/note.hpp>

#if PERFTRACK_HAS_CXX_API
#include <perftrack/clock.hpp>
#include <perftrack/costs.hpp>
#include <perftrack/diff.hpp>
#include <perftrack/dump.hpp>
#include <perftrack/histogram.hpp>
#include <perftrack/registry.hpp>
#include <perftrack/snapshot.hpp>
#else
namespace perftrack {

// Most of the rest starts from this call, so it says what is missing.
template <bool kAvailable = false>
Watch TakeSnapshot() {
  static_assert(kAvailable, "perftrack's snapshots need C++20 and libstdc++.");
  return {};
}

}  // namespace perftrack
#endif

#endif  // PERFTRACK_PERFTRACK_HPP_
