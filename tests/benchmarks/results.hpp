#ifndef TESTS_BENCHMARKS_RESULTS_HPP_
#define TESTS_BENCHMARKS_RESULTS_HPP_

#include <map>
#include <string>

namespace perftrack::bench {

// By benchmark: nanoseconds, or the figure that it measures.
using Results = std::map<std::string, double, std::less<>>;

// In Markdown. Rows that did not run are left out.
std::string Table(const Results& results);

// In SVG: the rows that have a target against a peer.
std::string Chart(const Results& results);

}  // namespace perftrack::bench

#endif  // TESTS_BENCHMARKS_RESULTS_HPP_
