// Helpers for a program's own maps from keys to counts: those of std, Boost and TBB.
#ifndef PERFTRACK_HISTOGRAM_HPP_
#define PERFTRACK_HISTOGRAM_HPP_

#include <perftrack/cxx_api.hpp>
#if PERFTRACK_HAS_CXX_API

#include <iostream>
#include <limits>
#include <perftrack/detail/pieces.hpp>
#include <perftrack/distribution.hpp>
#include <string>
#include <utility>
#include <vector>

namespace perftrack {
namespace detail {

PERFTRACK_CXX_API std::string TextOf(const Piece& piece);
PERFTRACK_CXX_API void DumpRows(std::vector<std::pair<Int128, std::string>> rows,
                                std::ostream& out);

// The value of a count that may be atomic.
template <class Count>
auto Plain(const Count& count) {
  if constexpr (requires { count.load(); })
    return count.load();
  else
    return count;
}

template <class Count, class Addend>
void AddSaturating(Count& count, Addend addend) {
  using Value = decltype(Plain(count));
  const auto sum = [addend](Value old) {
    using Limits = std::numeric_limits<Value>;
    return __builtin_add_overflow(old, addend, &old) ? addend > 0 ? Limits::max() : Limits::min()
                                                     : old;
  };
  if constexpr (std::is_same_v<Count, Value>) {
    count = sum(count);
  } else {
    Value old = count.load();
    while (!count.compare_exchange_weak(old, sum(old))) {
    }
  }
}

template <class Map, class Key, class Addend>
void AddToEntry(Map& map, const Key& key, Addend addend) {
  if constexpr (requires { typename Map::accessor; }) {
    typename Map::accessor entry;  // tbb::concurrent_hash_map locks through this.
    map.insert(entry, typename Map::key_type(key));
    AddSaturating(entry->second, addend);
  } else if constexpr (std::is_convertible_v<const Key&, typename Map::key_type>) {
    AddSaturating(map[key], addend);
  } else {
    AddSaturating(map[typename Map::key_type(key)], addend);
  }
}

}  // namespace detail

// Threads may share a tbb::concurrent_hash_map, or another concurrent map of atomic counts.
template <class Map, class Key>
void IncrementEntry(Map& map, const Key& key) {
  detail::AddToEntry(map, key, 1);
}

// The two may be the same map. Counts saturate. No other thread may change `addend` meanwhile.
template <class Result, class Addend>
void AddHistograms(Result& result, const Addend& addend) {
  if constexpr (std::is_same_v<Result, Addend>) {
    // Some maps allow no look-up while they are being iterated.
    if (&result == &addend) {
      for (auto&& entry : result) detail::AddSaturating(entry.second, detail::Plain(entry.second));
      return;
    }
  }
  for (const auto& entry : addend) {
    detail::AddToEntry(result, entry.first, detail::Plain(entry.second));
  }
}

// Prints "key count" rows, rising by count. A key is anything that can be a piece of a recorded
// key.
template <class Map>
void DumpHistogram(const Map& map, std::ostream& out = std::cout) {
  std::vector<std::pair<Int128, std::string>> rows;
  rows.reserve(map.size());
  for (const auto& entry : map) {
    rows.emplace_back(detail::Plain(entry.second),
                      detail::TextOf(detail::PieceOf(detail::Prepare(entry.first))));
  }
  detail::DumpRows(std::move(rows), out);
}

}  // namespace perftrack

#endif  // PERFTRACK_HAS_CXX_API
#endif  // PERFTRACK_HISTOGRAM_HPP_
