// The tables of one snapshot. Each format for people arranges these, and makes none of its own.
#ifndef PERFTRACK_PRESENT_REPORT_TABLES_HPP_
#define PERFTRACK_PRESENT_REPORT_TABLES_HPP_

#include <perftrack/tools/report.hpp>

#include "perftrack/present/columns.hpp"
#include "perftrack/present/remarks.hpp"
#include "perftrack/query/scope_tree.hpp"
#include "perftrack/query/section.hpp"

namespace perftrack::present {

enum class CallerLimit : std::uint8_t { kForAllKeys, kForEachKey };

// A table that does not apply has no rows. Every table views this object.
class ReportTables {
 public:
  // The snapshot is split by `options.by`, and also by interval if it has a series.
  ReportTables(const Snapshot& snapshot, const ReportOptions& options);
  ReportTables(const ReportTables&) = delete;
  ReportTables& operator=(const ReportTables&) = delete;

  std::span<const query::Summary> summaries() const { return summaries_; }
  const query::Timeline& timeline() const { return timeline_; }
  Remarks remarks() const;

  // A row for each of summaries().
  Table Overview() const;

  // A row for each key in each part of the splits, apart from stacks and intervals.
  Table Keys(const query::Summary& summary) const;

  // How often each value came, for the keys that have only a few.
  Table Values(const query::Summary& summary) const;

  // By process or thread: the min, mean and max of each key across them.
  Table Spread(const query::Summary& summary) const;

  // By interval: the rows of Keys, in each of their intervals.
  Table Intervals(const query::Summary& summary) const;

  // By stack: the rows of Keys, each over a tree of its callers. `most` of those show, or all if 0.
  Table Callers(const query::Summary& summary, std::size_t most, CallerLimit limit) const;

  // By stack: trees with the outermost frames at the root and keys as leaves. There is one for each
  // figure that adds up.
  std::vector<Table> Stacks(const query::Summary& summary) const;

  Table CallTree(Kind kind) const;

 private:
  // The figure that a table's first column, shares and bars are of.
  struct Lead {
    Figure figure = Figure::kCount;
    double whole = 0;  // 0 if it has no shares.
  };

  Snapshot SumTo(Splits splits) const;
  const query::ScopeTree& TreeOf(Kind kind) const;

  // The count, and then the sum or the time if the category has one.
  static std::vector<Figure> FiguresOf(const query::Summary& summary);
  Lead LeadOf(const query::Summary& summary, std::optional<Order> order) const;
  std::vector<const Record*> TopRows(const query::Summary& summary,
                                     std::optional<Order> order) const;
  std::string Heading(const query::Summary& summary, Lead lead) const;
  static std::vector<std::string> LeftOut(const query::Summary& summary, Lead lead,
                                          std::span<const Record* const> shown);

  // Adds the lead with its share and bar, and then the other figures, each with its ratio.
  static void AddAmounts(const query::Summary& summary, Lead lead, double longest,
                         bool with_running_share, Columns& columns);

  // The records of a snapshot, split further by stack or by interval, that add up to a row.
  static std::span<const Record> PartsOfRow(const Snapshot& split_further, const Record& row);
  Subject SubjectOf(const Record& row) const;

  Snapshot snapshot_;
  Splits by_;
  std::size_t top_;
  std::optional<Order> order_;
  query::Timeline timeline_;
  Splits row_splits_;
  Snapshot rows_;
  Snapshot rows_by_interval_;
  Snapshot rows_by_stack_;
  Snapshot by_worker_;  // By process and thread alone.
  Snapshot for_trees_;
  Divisors divisors_;  // Of rows_.
  Divisors divisors_by_interval_;
  Divisors divisors_by_stack_;
  std::vector<query::Summary> summaries_;
  std::array<query::ScopeTree, 2> trees_;
};

}  // namespace perftrack::present

#endif  // PERFTRACK_PRESENT_REPORT_TABLES_HPP_
