// Text reports. Without a snapshot they take one; without a stream they write to stdout. They sum
// over modules, print nothing if they have nothing to show, and throw Error if the stream fails.
#ifndef PERFTRACK_DUMP_HPP_
#define PERFTRACK_DUMP_HPP_

#include <perftrack/cxx_api.hpp>
#if PERFTRACK_HAS_CXX_API

#include <iostream>
#include <perftrack/costs.hpp>
#include <perftrack/snapshot.hpp>

namespace perftrack {

struct ProfileOptions {
  double divisor = 1;  // Divides the three time columns.
};

// Which of the VM profile's tables to print.
struct VmTables {
  bool functions = true;
  bool lines = true;
  bool instructions = true;
};

// Events by category with their estimated costs, then whatever the reports below would show.
// The form without a snapshot is in <perftrack/basics.hpp>.
PERFTRACK_CXX_API void DumpStats(const Snapshot& snapshot, std::ostream& out = std::cout);
PERFTRACK_CXX_API void DumpStats(const Snapshot& snapshot, std::ostream& out,
                                 const CostModel& costs);

// Timers by falling total, then sampled scopes.
PERFTRACK_CXX_API void DumpProfile(std::ostream& out = std::cout,
                                   const ProfileOptions& options = {});
PERFTRACK_CXX_API void DumpProfile(const Snapshot& snapshot, std::ostream& out = std::cout,
                                   const ProfileOptions& options = {});

// A histogram of each value and timer, and a line for each event.
PERFTRACK_CXX_API void DumpDistributions(std::ostream& out = std::cout);
PERFTRACK_CXX_API void DumpDistributions(const Snapshot& snapshot, std::ostream& out = std::cout);

// Interpreter steps by function, line and instruction.
PERFTRACK_CXX_API void DumpVmProfile(std::ostream& out = std::cout, const VmTables& tables = {});
PERFTRACK_CXX_API void DumpVmProfile(const Snapshot& snapshot, std::ostream& out = std::cout,
                                     const VmTables& tables = {});

}  // namespace perftrack

#endif  // PERFTRACK_HAS_CXX_API
#endif  // PERFTRACK_DUMP_HPP_
