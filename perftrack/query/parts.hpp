// The parts of splits as reports name them.
#ifndef PERFTRACK_QUERY_PARTS_HPP_
#define PERFTRACK_QUERY_PARTS_HPP_

#include <array>
#include <perftrack/snapshot.hpp>

namespace perftrack::query {

// Throws Error, with the way to record it, if a snapshot that has records lacks one of the splits.
void RequireSplits(const Snapshot& snapshot, Splits splits);

// SplitBy, less what differs from one run or build to the next: pids and threads are numbered from
// 1 under each name, frames have no lines, and intervals lie on one grid. So the two sides line up.
std::array<Snapshot, 2> SplitForDiff(const Snapshot& before, const Snapshot& after, Splits splits);

// A part of a result of SplitBy, on one line. The frames of a stack go from the outermost inwards.
std::string PartText(Split split, std::string_view part);

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_PARTS_HPP_
