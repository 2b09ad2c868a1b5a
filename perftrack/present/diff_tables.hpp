// The tables of a difference. A row is about one figure, which its percentage and its colour both
// refer to. After Per, they refer to that figure's ratio.
#ifndef PERFTRACK_PRESENT_DIFF_TABLES_HPP_
#define PERFTRACK_PRESENT_DIFF_TABLES_HPP_

#include "perftrack/present/table.hpp"
#include "perftrack/query/comparison.hpp"

namespace perftrack::present {

// The tables view the comparison.
class DiffTables {
 public:
  DiffTables(const query::Comparison& comparison, Splits by) : comparison_(comparison), by_(by) {}

  Table Categories() const;
  Table Keys() const;
  // The largest relative changes, of the keys from `first_rank` on.
  Table Standouts(std::size_t first_rank) const;

 private:
  using DeltaAt = std::function<query::Delta(std::size_t)>;

  Table Changes(std::string title, bool of_keys, std::size_t deltas, const DeltaAt& delta_at) const;

  const query::Comparison& comparison_;
  Splits by_;
};

}  // namespace perftrack::present

#endif  // PERFTRACK_PRESENT_DIFF_TABLES_HPP_
