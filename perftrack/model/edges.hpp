// The shape of a distribution's buckets.
#ifndef PERFTRACK_MODEL_EDGES_HPP_
#define PERFTRACK_MODEL_EDGES_HPP_

#include <array>
#include <bit>
#include <cstdint>

namespace perftrack::model {

// Inclusive upper edges of the rows that reports show. No bucket straddles one.
constexpr std::array<std::int64_t, 25> kRowEdges = [] {
  std::array<std::int64_t, 25> edges{};
  std::int64_t decade = 1;
  for (std::size_t i = 1; i < edges.size(); i += 3, decade *= 10) {
    edges[i] = 100 * decade;
    edges[i + 1] = 220 * decade;
    edges[i + 2] = 470 * decade;
  }
  return edges;
}();

// Magnitudes below 128 have a bucket each. Every octave above has 64, so the middle of a bucket is
// within 1/128 of all its values.
constexpr int kExactBits = 7;

// The number of low bits in which the magnitudes of a bucket differ.
constexpr int BucketShift(std::uint64_t magnitude) {
  return static_cast<int>(std::bit_width(magnitude >> kExactBits));
}

// By shift: the row edge that splits one of that octave's buckets in two, or else INT64_MAX.
constexpr std::array<std::int64_t, 64> kSplitEdges = [] {
  std::array<std::int64_t, 64> splits{};
  splits.fill(INT64_MAX);
  for (const std::int64_t edge : kRowEdges) {
    const int shift = BucketShift(static_cast<std::uint64_t>(edge));
    if (shift != 0) splits[static_cast<std::size_t>(shift)] = edge;
  }
  return splits;
}();

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_EDGES_HPP_
