#include "perftrack/export/html_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/range/irange.hpp>
#include <map>

#include "perftrack/present/wording.hpp"
#include "perftrack/text/json_list.hpp"
#include "perftrack/text/name.hpp"

namespace perftrack::exporting {
namespace {

using present::Amounts;
using present::Cell;
using present::Column;
using present::Row;
using present::Table;
using text::Output;
using text::WriteJsonArray;
using text::WriteJsonList;

// A script's numbers are doubles, which hold every integer below this.
constexpr double kLargestExact = 0x1p53;

void WriteCell(Output& out, const Column& column, const Cell& cell) {
  if (column.type == Column::kBar) return out.Print(R"(["",{:.3f}])", cell.value());
  const std::string_view text = cell.text();
  if (text.empty() || !column.is_number()) return WritePageString(out, text);
  if (text.find_first_not_of("0123456789") == std::string_view::npos &&
      cell.value() < kLargestExact && column.adds_up) {
    return out.Write(text);
  }
  out.Write('[');
  WritePageString(out, text);
  out.Print(",{}]", cell.value());
}

void WritePlot(Output& out, const Record& record) {
  const Distribution& values = record.measures->values;
  const bool all_timed = !model::IsScope(record.kind) || values.count() >= record.count;
  out.Print(
      R"(,"plot":{{"note":"{}")",
      all_timed ? "" : fmt::format("{} of {} calls were timed", values.count(), record.count));
  constexpr std::pair<const char*, double> kPercentiles[] = {
      {"min", 0}, {"p50", 50}, {"p90", 90}, {"p99", 99}, {"p99.9", 99.9}, {"max", 100}};
  WriteJsonList(out, "percentiles", kPercentiles, [&](const auto& percentile) {
    const auto value = static_cast<double>(values.Percentile(percentile.second).value_or(0));
    out.Print(R"(["{}","{}",{}])", percentile.first, present::ValueText(record.kind, value), value);
  });
  const std::vector<present::Tally> few = present::FewValues(record);
  WriteJsonList(out, "few", few, [&](const present::Tally& tally) {
    const auto count = static_cast<double>(tally.count);
    out.Print(R"(["{}","{}","{}"])", tally.value, tally.count,
              present::PercentText(count, static_cast<double>(values.count())));
  });
  WriteJsonList(out, "buckets", values.buckets().first(few.empty() ? values.buckets().size() : 0),
                [&](const Distribution::Bucket& bucket) {
                  out.Print("[{},{},{}]", bucket.low, bucket.high, bucket.count);
                });
  out.Write('}');
}

// Whole numbers, so that the page can add up any window without rounding.
Int128 WholeAmount(const Amounts& amounts, Figure figure) {
  if (figure == Figure::kCount) return amounts.totals.count;
  if (figure == Figure::kSum) return amounts.totals.sum;
  if (amounts.kind == Kind::kEvent) return model::WholeNanoseconds(amounts.totals.cost_fs);
  return amounts.keys == Amounts::kOneKey ? amounts.total_ns : amounts.totals.self_ns;
}

void WriteSeries(Output& out, const Table& table, const Row& row, const PageExtras& extras) {
  std::map<std::size_t, Amounts> intervals;
  for (const Record& record : row.series) {
    if (const auto index = extras.series->IndexOf(record)) {
      intervals.try_emplace(*index, Amounts{.keys = extras.keys}).first->second.Add(record);
    }
  }
  WriteJsonList(out, "series", intervals, [&](const auto& interval) {
    out.Print("[{}", interval.first);
    for (const Column& column : table.columns) {
      if (!column.adds_up) continue;
      const Int128 amount = WholeAmount(interval.second, *column.adds_up);
      const bool fits = std::abs(static_cast<double>(amount)) < kLargestExact;
      out.Print(",{0}{1}{0}", fits ? "" : "\"", amount);
    }
    out.Write(']');
  });

  constexpr std::size_t kSteps = 240;
  std::vector<double> rates = extras.series->Rates(row.series, kSteps);
  const double peak = *std::max_element(rates.begin(), rates.end());
  out.Print(R"(,"peak":"{}")", present::RatioText(peak));
  WriteJsonList(out, "rates", rates, [&](double rate) {
    out.WriteCount(rate == 0 ? 0 : std::max(1L, std::lround(99 * rate / peak)));
  });
}

// For each row of a tree, its first figure plus those of its later siblings; and last, the sum of
// the roots. A flame graph merges the siblings that are too thin to draw.
std::vector<double> SumsOfSiblings(const Table& table) {
  std::vector<double> sums;
  std::vector<std::size_t> depths;
  Row row = table.EmptyRow();
  for (std::size_t i = 0; i < table.rows; ++i) {
    table.fill(i, row);
    sums.push_back(row.cells[0].value());
    depths.push_back(row.depth);
  }
  std::vector<double> at_depth(1);
  for (std::size_t i = sums.size(); i-- > 0;) {
    at_depth.resize(depths[i] + 1);
    sums[i] = at_depth.back() += sums[i];
  }
  sums.push_back(at_depth.front());
  return sums;
}

// The page can sort, after which a running share would be false.
std::vector<std::size_t> ShownColumns(const Table& table) {
  std::vector<std::size_t> shown;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (table.columns[i].type != Column::kRunningShare) shown.push_back(i);
  }
  return shown;
}

void WriteColumn(Output& out, const Column& column) {
  constexpr std::array kTypes{"figure", "figure", "word", "bar", "sparkline"};
  out.Write(R"({"title":)");
  WritePageString(out, column.title);
  out.Print(R"(,"type":"{}","dispensable":{},"addsUp":"{}"}})", kTypes.at(column.type),
            column.dispensable, column.adds_up ? FigureName(*column.adds_up) : "");
}

}  // namespace

// Without a "<", nothing can end the script element or open a comment.
void WritePageString(Output& out, std::string_view text) {
  out.Write('"');
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') out.Write('\\');
    byte == '<' ? out.Write("\\u003c") : out.Write(byte);
  }
  out.Write('"');
}

void WritePageName(Output& out, std::string_view bytes) {
  static constexpr text::PlainNames kPlain("\"<");
  if (!kPlain.Has(bytes)) return WritePageString(out, text::ShowName(bytes));
  out.Write('"');
  out.Write(bytes);
  out.Write('"');
}

void WritePageTable(Output& out, const Table& table, const PageExtras& extras) {
  if (table.rows == 0) return out.Write("null");
  const auto write_string = [&](std::string_view text) { WritePageString(out, text); };
  const std::vector<std::size_t> columns = ShownColumns(table);
  const std::vector<double> sums = table.sum_text ? SumsOfSiblings(table) : std::vector<double>();
  out.Write(R"({"title":)");
  write_string(table.title);
  if (table.sum_text) out.Print(R"(,"whole":"{}")", table.sum_text(sums.back()));
  WriteJsonList(out, "notes", table.notes, write_string);
  WriteJsonList(out, "names", table.name_titles, write_string);
  WriteJsonList(out, "columns", columns,
                [&](std::size_t i) { WriteColumn(out, table.columns[i]); });

  Row row = table.EmptyRow();
  std::vector<Cell> above = row.cells;
  WriteJsonList(out, "rows", boost::irange(table.rows), [&](std::size_t i) {
    table.fill(i, row);
    WriteJsonArray(out, "[", row.names, "", [&](const present::Name& name) {
      name ? WritePageName(out, *name) : out.Write("\"\"");
    });
    const auto repeats = [&](std::size_t j) {
      return row.cells[j].value() == above[j].value() && row.cells[j].text() == above[j].text();
    };
    if (i != 0 && std::all_of(columns.begin(), columns.end(), repeats)) {
      out.Write(",[]");
    } else {
      WriteJsonArray(out, ",", columns, "",
                     [&](std::size_t j) { WriteCell(out, table.columns[j], row.cells[j]); });
      above = row.cells;
    }

    const bool with_plot = extras.plots && row.record != nullptr && row.record->measures &&
                           !row.record->measures->values.empty();
    if (row.depth != 0 || row.trend != present::Trend::kNone || with_plot || !sums.empty() ||
        extras.series != nullptr) {
      constexpr std::array kTrends{"", R"(,"trend":"up")", R"(,"trend":"down")"};
      out.Print(R"(,{{"depth":{}{})", row.depth, kTrends.at(static_cast<std::size_t>(row.trend)));
      if (!sums.empty()) out.Print(R"(,"rest":"{}")", table.sum_text(sums[i]));
      if (with_plot) WritePlot(out, *row.record);
      if (extras.series != nullptr) WriteSeries(out, table, row, extras);
      out.Write('}');
    }
    out.Write(']');
  });
  out.Write('}');
}

}  // namespace perftrack::exporting
