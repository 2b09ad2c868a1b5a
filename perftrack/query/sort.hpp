#ifndef PERFTRACK_QUERY_SORT_HPP_
#define PERFTRACK_QUERY_SORT_HPP_

#include <perftrack/tools/query.hpp>

namespace perftrack::query {

// What a record is sorted by, if it has that. The sum of a scope is its total time.
std::optional<long double> SortFigure(const Record& record, Order order);

// By category, key and parts, with numbers by their value.
bool IsBeforeByName(const Record& a, const Record& b);

}  // namespace perftrack::query

#endif  // PERFTRACK_QUERY_SORT_HPP_
