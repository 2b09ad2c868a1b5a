// Keeping the totals of scopes true when several keys are added up under one name.
#ifndef PERFTRACK_QUERY_NESTED_TIME_HPP_
#define PERFTRACK_QUERY_NESTED_TIME_HPP_

#include <perftrack/snapshot.hpp>

#include "perftrack/model/parts.hpp"

namespace perftrack::query {

inline std::string ScopeName(const Record& scope) {
  return model::ScopePart(scope.category, scope.key);
}

inline bool IsSameScope(const CallNode& a, const CallNode& b) {
  return a.key == b.key && a.category == b.category;
}

// Takes out the time that the totals of `renamed` have twice: that of each scope inside another
// with the same new key. `before` and `after` are one call tree, with the old keys and with the
// new.
Snapshot WithoutNestedTime(const Snapshot& renamed, std::span<const CallNode> before,
                           std::span<const CallNode> after);

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_NESTED_TIME_HPP_
