#include "perftrack/present/wording.hpp"

#include <fmt/format.h>

#include <cmath>

#include "perftrack/present/table.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack::present {
namespace {

std::string EstimateMark(Kind kind) { return kind == Kind::kTimer ? "" : "~"; }

bool IsFraction(double number) { return number != 0 && std::abs(number) < 1; }

}  // namespace

std::string TimeText(Kind kind, double nanoseconds, double variance, bool with_sign) {
  if (kind == Kind::kValue || (kind != Kind::kTimer && nanoseconds == 0 && variance == 0))
    return {};
  std::string time = EstimateMark(kind);
  if (with_sign && nanoseconds > 0) time += '+';
  time += text::Duration(nanoseconds);
  if (kind == Kind::kSampled)
    time += " ±" + text::Duration(static_cast<double>(query::Margin(variance)));
  return time;
}

std::string PlainTime(Kind kind, double nanoseconds) {
  return EstimateMark(kind) + text::Duration(nanoseconds);
}

std::string ValueText(Kind kind, double value) {
  return model::IsScope(kind) ? text::Duration(value) : RatioText(value);
}

std::string RatioText(double ratio) {
  if (!IsFraction(ratio)) return text::Quantity(ratio);
  // Rounding comes first, since it may move the first digit.
  const std::string rounded = fmt::format("{:.2e}", ratio);
  const int exponent = std::stoi(rounded.substr(rounded.find('e') + 1));
  return exponent < -6 ? rounded : fmt::format("{:.{}f}", ratio, 2 - exponent);
}

std::string TimeRatioText(Kind kind, double ratio) {
  return IsFraction(ratio) ? EstimateMark(kind) + RatioText(ratio) + "ns" : PlainTime(kind, ratio);
}

std::string PercentText(double part, double whole) {
  Cell cell;
  cell.SetPercent(part, whole);
  return std::string(cell.text());
}

std::string Counted(Int128 count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

std::string WallTimeText(const Origin& origin) {
  Int128 runs = 0;
  double nanoseconds = 0;
  for (const Process& process : origin.processes) {
    runs += process.runs;
    if (process.runs != 0) nanoseconds += static_cast<double>(process.wall_ns);
  }
  if (nanoseconds == 0) return {};
  return "wall time " + text::Duration(nanoseconds) +
         (runs > 1 ? " in " + Counted(runs, "run") : "");
}

std::vector<Tally> FewValues(const Record& record) {
  constexpr std::size_t kMost = 12;
  const Distribution& values = record.measures->values;
  std::vector<Tally> tallies;
  if (values.buckets().size() > kMost) return tallies;
  for (const Distribution::Bucket& bucket : values.buckets()) {
    const bool exact = std::max(bucket.low, values.min()) == std::min(bucket.high, values.max());
    const std::int64_t value = values.Typical(bucket);
    const std::string rounded = ValueText(record.kind, static_cast<double>(value));
    const std::string text = exact ? fmt::to_string(value) : "~" + rounded;
    tallies.push_back({record.kind == Kind::kValue ? text : rounded, bucket.count, exact});
  }
  return tallies;
}

}  // namespace perftrack::present
