#ifndef PERFTRACK_STORE_MEASURES_HPP_
#define PERFTRACK_STORE_MEASURES_HPP_

#include <perftrack/record.hpp>

#include "perftrack/store/view.hpp"

namespace perftrack::store {

// Adds up one key's measures from all shards. Writers may be at work, so its pages must be added
// first: then the min and max cover every value that is counted, and calls cover every timed one.
class MeasuresReader {
 public:
  void AddPage(const View& view, const perftrack_page& page);
  void AddValues(const perftrack_values& values);
  void AddEstimate(const Sampler& sampler, std::uint64_t calls);

  Measures& measures() { return measures_; }
  Measures Finish(Kind kind);

 private:
  Measures measures_;
  std::vector<Distribution::Bucket> buckets_;
  Int128 sum_ = 0;
  std::int64_t min_ = INT64_MAX;
  std::int64_t max_ = INT64_MIN;
};

}  // namespace perftrack::store

#endif  // PERFTRACK_STORE_MEASURES_HPP_
