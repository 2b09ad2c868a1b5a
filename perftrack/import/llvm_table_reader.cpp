#include "perftrack/import/llvm_table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <optional>
#include <perftrack/error.hpp>

#include "perftrack/import/llvm_statistic.hpp"
#include "perftrack/import/margin.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack::importing {
namespace {

constexpr std::string_view kBanner = "... Statistics Collected ...";

// Text that is copied from a web page has these where it was aligned.
constexpr const char* kNoBreakSpace = "\xc2\xa0";

struct Row {
  std::string_view count;
  std::string_view pass;
  std::string_view description;
  // Where the count ends and where the dash is. LLVM aligns both throughout a table.
  std::pair<std::size_t, std::size_t> columns;
};

// Splits "COUNT PASS - DESCRIPTION". The pass may hold spaces, and the description dashes. Any
// notation passes as a count here, so that a damaged one is reported and not skipped.
std::optional<Row> SplitRow(std::string_view line) {
  const std::size_t start = line.find_first_not_of(" \t");
  const std::size_t end = line.find_first_of(" \t", start);
  std::size_t dash = line.find(" - ", end);
  if (dash == std::string_view::npos && line.ends_with(" -")) dash = line.size() - 2;
  if (dash == std::string_view::npos || dash < end) return std::nullopt;
  const std::string_view count = line.substr(start, end - start);
  if (!text::IsDigit(count.back()) ||
      count.find_first_not_of("0123456789+-.,'e") != std::string_view::npos) {
    return std::nullopt;
  }
  return Row{count,
             text::TrimStart(text::TrimEnd(line.substr(end, dash - end))),
             text::TrimStart(line.substr(dash + 2)),
             {end, dash}};
}

}  // namespace

void LlvmTableReader::Read(std::string_view whole_line, std::uint64_t number) {
  const std::string plain = boost::replace_all_copy(std::string(whole_line), kNoBreakSpace, " ");
  std::string_view line = text::TrimEnd(plain);
  if (line.ends_with(kBanner)) {
    line.remove_suffix(kBanner.size());
    margin_ = text::TrimEnd(line);
    place_ = Place::kAfterBanner;
    return;
  }
  if (place_ == Place::kBeforeBanner) return;

  line = WithoutMargin(line, margin_);
  const std::optional<Row> row = SplitRow(line);
  if (!row) {
    if (place_ == Place::kAfterRow) place_ = Place::kAfterOtherLine;
    return;
  }
  // A parallel build's output can interrupt a table, and other output can look like a row. Only
  // the alignment tells the two apart.
  if (place_ == Place::kAfterOtherLine && row->columns != columns_) {
    if (std::exchange(warned_of_skipping_, true)) return;
    source_.warnings.push_back(
        fmt::format("line {}: {} and any more like it are skipped, as they are not in a table",
                    number, text::Excerpt(line)));
    return;
  }
  const auto count = text::Parse<std::uint64_t>(row->count);
  if (!count) {
    throw Error(fmt::format("the count {} must be plain digits, from 0 to {}",
                            text::Excerpt(row->count), UINT64_MAX));
  }
  AddLlvmStatistic(source_.sum, row->pass, row->description, *count);
  columns_ = row->columns;
  place_ = Place::kAfterRow;
}

}  // namespace perftrack::importing
