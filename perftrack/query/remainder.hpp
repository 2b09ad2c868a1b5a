#ifndef PERFTRACK_QUERY_REMAINDER_HPP_
#define PERFTRACK_QUERY_REMAINDER_HPP_

#include <map>
#include <perftrack/snapshot.hpp>
#include <tuple>

namespace perftrack::query {

// A snapshot that slices are taken out of. The slices and the rest add up to it exactly, even if
// what is asked for was read while it was changing.
class Remainder {
 public:
  explicit Remainder(const Snapshot& whole);

  // As much of `wanted` as is left. A thread goes by its number, since its name may have changed.
  Snapshot Take(const Snapshot& wanted);

  // What has not been taken. Only this has the open calls. Neither it nor a slice has an origin.
  Snapshot Rest() const;

 private:
  using Path = std::tuple<std::size_t, Kind, std::string_view, std::string_view, std::string_view,
                          std::string_view, std::string_view>;

  static Path PathOf(const CallNode& node, std::size_t parent);
  Record* Match(const Record& wanted);

  Snapshot whole_;  // It holds the text.
  std::vector<Record> records_;
  std::vector<CallNode> tree_;
  std::map<Path, std::size_t> paths_;
};

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_REMAINDER_HPP_
