// Costs per event, which turn counts into estimates of time.
#ifndef PERFTRACK_COSTS_HPP_
#define PERFTRACK_COSTS_HPP_

#include <perftrack/cxx_api.hpp>
#if PERFTRACK_HAS_CXX_API

#include <chrono>
#include <perftrack/basics.hpp>
#include <perftrack/snapshot.hpp>

namespace perftrack {

class PERFTRACK_CXX_API CostModel {
 public:
  // The figures of the DLR's PerfTrack, from .NET on a 1.8 GHz Opteron.
  static CostModel Dlr();

  // Exceptions, Fields and Methods on this machine. Each is measured once in a process.
  static CostModel Measured();

  // Throws Error unless the cost is from zero to an hour.
  CostModel& Set(CategoryName category, std::chrono::duration<double> per_event,
                 CostSource source = CostSource::kSet, std::string_view host = {}) &;
  CostModel Set(CategoryName category, std::chrono::duration<double> per_event,
                CostSource source = CostSource::kSet, std::string_view host = {}) && {
    return std::move(Set(category, per_event, source, host));
  }

  // One for each category, by name.
  std::span<const Price> prices() const& { return prices_; }
  std::vector<Price> prices() const&& { return prices_; }

 private:
  std::vector<Price> prices_;
};

// The snapshot with the model's costs. Categories that the model lacks keep the costs they had, and
// a typical cost, as from CostModel::Measured, never replaces one that was measured in place.
PERFTRACK_CXX_API Snapshot WithCosts(const Snapshot& snapshot, const CostModel& costs);

}  // namespace perftrack

#endif  // PERFTRACK_HAS_CXX_API
#endif  // PERFTRACK_COSTS_HPP_
