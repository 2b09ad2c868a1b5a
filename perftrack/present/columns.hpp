// The columns that several tables have, each with the way to fill its cell.
#ifndef PERFTRACK_PRESENT_COLUMNS_HPP_
#define PERFTRACK_PRESENT_COLUMNS_HPP_

#include <perftrack/tools/query.hpp>

#include "perftrack/model/totals.hpp"
#include "perftrack/present/table.hpp"
#include "perftrack/query/timeline.hpp"

namespace perftrack::present {

// The figures that add up, of some records of one kind.
struct Amounts {
  // Scopes of several keys add up by self time, because nested totals overlap.
  enum Keys : std::uint8_t { kOneKey, kSeveralKeys };

  Kind kind = Kind::kEvent;
  Keys keys = kOneKey;
  model::Totals totals{};
  Int128 total_ns = 0;
  bool lower_bound = false;

  static Amounts Of(std::span<const Record> records, Keys keys = kOneKey);
  static Amounts Of(const Record& record) { return Of({&record, 1}); }
  void Add(const Record& record);

  // The figure is the count, the sum or the time.
  double operator[](Figure figure) const;
  void Show(Figure figure, Cell& cell) const;
  std::string TimeText() const;  // Empty if there is no time.
};

// What one row is about.
struct Subject {
  Amounts amounts{};
  const Record* record = nullptr;  // For the columns that do not add up.
  std::uint64_t divisor = 0;
  std::span<const Record> series{};
};

class Columns {
 public:
  using Fill = std::function<void(const Subject&, Cell&)>;

  // `divisor` is the name that --per was given, or empty.
  explicit Columns(std::string_view divisor = {}) : divisor_(divisor) {}

  // Without `fill`, the table sets the cell itself.
  void Add(Column column, Fill fill = {});
  void AddAmount(Column column, Figure figure);
  // Nothing without a divisor.
  void AddRatio(Figure figure, int dispensable = 0);
  void AddShare(Figure figure, double whole, int dispensable);
  void AddBar(Figure figure, double longest);
  // Nothing without a series.
  void AddSparkline(const query::Timeline& series);
  void AddOpenCalls();
  // Self time, mean, percentiles and the like: those that some of the records have.
  void AddMeasures(std::span<const Record* const> records, std::optional<Order> order);

  const std::vector<Column>& list() const { return columns_; }
  void FillRow(const Subject& subject, Row& row) const;

 private:
  void AddOfValues(Column column, const std::function<double(const Distribution&)>& figure);

  std::string_view divisor_;
  std::vector<Column> columns_;
  std::vector<Fill> fills_;
};

// "count", "calls", "sum", "time" or "total".
std::string TitleOf(Kind kind, Figure figure);

// A title for each split, and then `last`.
std::vector<std::string_view> NameTitles(Splits splits, std::string_view last);

// Sets the first names of a row to the item's parts, as NameTitles has them.
template <class Item>
void SetParts(const Item& item, Splits splits, Row& row) {
  if (splits.empty()) return;
  auto name = row.names.begin();
  for (const Split split : kSplits) {
    if (splits.Has(split)) *name++ = PartOf(item, split);
  }
}

}  // namespace perftrack::present

#endif  // PERFTRACK_PRESENT_COLUMNS_HPP_
