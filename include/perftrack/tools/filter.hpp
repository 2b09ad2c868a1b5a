// Narrowing a snapshot to some categories and keys.
#ifndef PERFTRACK_TOOLS_FILTER_HPP_
#define PERFTRACK_TOOLS_FILTER_HPP_

#include <functional>
#include <perftrack/snapshot.hpp>
#include <span>
#include <string>
#include <vector>

namespace perftrack {

class PERFTRACK_CXX_API Filter {
 public:
  // Keeps everything.
  Filter() = default;

  // Keeps the `categories`, or all if there are none, and in them the keys of which some part
  // matches `pattern`, a POSIX extended regular expression. Throws Error if it is not one.
  Filter(std::vector<std::string> categories, std::string pattern);

  bool Keeps(const Record& record) const;
  Snapshot Apply(const Snapshot& snapshot) const;

  // A sentence for each part of the filter that matches nothing in any of the snapshots.
  std::vector<std::string> Misses(std::span<const Snapshot> snapshots) const;

 private:
  std::vector<std::string> categories_;
  std::string pattern_;
  std::function<bool(std::string_view)> matches_;  // Empty without a pattern.
};

}  // namespace perftrack

#endif  // PERFTRACK_TOOLS_FILTER_HPP_
