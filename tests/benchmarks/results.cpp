#include "tests/benchmarks/results.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "perftrack/text/units.hpp"
#include "tests/benchmarks/rows.hpp"

namespace perftrack::bench {
namespace {

std::optional<double> Find(const Results& results, std::string_view name) {
  const auto found = results.find(name);
  return found != results.end() ? std::optional(found->second) : std::nullopt;
}

// What the target is about.
std::optional<double> Score(const Results& results, const Row& row) {
  const auto ours = Find(results, row.ours);
  const auto other = Find(results, row.other);
  if (row.compare == kAtMost || !ours) return ours;
  if (!other) return std::nullopt;
  return row.compare == kFaster ? *other / *ours : *ours / *other;
}

std::string Amount(Unit unit, double figure) {
  if (unit == kNanoseconds) return text::Duration(figure);
  if (unit == kPercent) return fmt::format("{:.1f}%", figure);
  if (figure >= 10 << 20) return fmt::format("{:.0f} MiB", figure / (1 << 20));
  if (figure >= 10 << 10) return fmt::format("{:.0f} KiB", figure / (1 << 10));
  return fmt::format("{:.0f} B", figure);
}

std::string Ratio(const Row& row, double ratio) {
  const char* const cost = row.unit == kBytes ? "the memory" : "the time";
  const int decimals = ratio < 0.1 ? 3 : ratio < 10 ? 2 : 1;
  return fmt::format("{:.{}f}x {}", ratio, decimals, row.compare == kFaster ? "as fast" : cost);
}

std::string Target(const Row& row, std::optional<double> score) {
  if (row.target == 0) return "";
  const bool missed = score && (row.compare == kFaster ? *score < row.target : *score > row.target);
  return (row.compare == kAtMost ? Amount(row.unit, row.target) : fmt::format("{}x", row.target)) +
         (missed ? ", **missed**" : "");
}

}  // namespace

std::string Table(const Results& results) {
  std::string table = "| Work | perftrack | Beside | Result | Target |\n|---|--:|---|---|---|\n";
  for (const Row& row : kRows) {
    const auto ours = Find(results, row.ours);
    if (!ours) continue;
    const auto other = Find(results, row.other);
    const auto score = Score(results, row);
    const std::string beside =
        fmt::format("{}, {}", row.other_name, other ? Amount(row.unit, *other) : "absent");
    table +=
        fmt::format("| {} | {} | {} | {} | {} |\n", row.work, Amount(row.unit, *ours),
                    row.other.empty() ? "" : beside,
                    score && row.compare != kAtMost ? Ratio(row, *score) : "", Target(row, score));
  }
  return table;
}

std::string Chart(const Results& results) {
  constexpr double kLeft = 380;
  const auto place = [](double ratio) { return kLeft + 165 * std::log10(std::max(ratio, 1.0)); };
  std::string bars;
  int y = 44;
  for (const Row& row : kRows) {
    const auto score = Score(results, row);
    if (row.compare != kFaster || row.target == 0 || !score) continue;
    bars += fmt::format(
        R"(<text x="{0}" y="{1}" text-anchor="end">{2} <tspan fill="#667">/ {3}</tspan></text>)"
        R"(<rect x="{4}" y="{5}" width="{6:.0f}" height="15" fill="#4c7fd0"/>)"
        R"(<path d="M{7:.0f} {8}v19" stroke="#123" stroke-width="2"/>)"
        R"(<text x="{9:.0f}" y="{1}">{10:.1f}x</text>)"
        "\n",
        kLeft - 8, y + 12, row.work, row.other_name, kLeft, y, place(*score) - kLeft,
        place(row.target), y - 2, place(std::max(*score, row.target)) + 6, *score);
    y += 24;
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 {}" font-family="sans-serif" font-size="12">)"
      "\n"
      R"(<rect width="100%" height="100%" fill="#fff"/><text x="400" y="24" text-anchor="middle" font-size="14">)"
      "Times as fast as the peer, on a log scale. The mark is the target.</text>\n{}</svg>\n",
      y + 10, bars);
}

}  // namespace perftrack::bench
