// The whole core: recording, snapshots, costs and text reports.
//
//   PERFTRACK_NOTE_EVENT("GC", "minor");
//   perftrack::DumpStats(std::cerr);
//
// Code that only records compiles faster with <perftrack/note.hpp>.
#ifndef PERFTRACK_PERFTRACK_HPP_
#define PERFTRACK_PERFTRACK_HPP_

#include <perftrack/clock.hpp>
#include <perftrack/costs.hpp>
#include <perftrack/diff.hpp>
#include <perftrack/dump.hpp>
#include <perftrack/histogram.hpp>
#include <perftrack/note.hpp>
#include <perftrack/registry.hpp>
#include <perftrack/snapshot.hpp>

#endif  // PERFTRACK_PERFTRACK_HPP_
