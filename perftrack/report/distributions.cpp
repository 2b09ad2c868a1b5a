// The layout of OCaml's ocaml-instr-report.
#include <algorithm>
#include <bit>
#include <cmath>

#include "perftrack/model/edges.hpp"
#include "perftrack/report/sections.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack {
namespace report {
namespace {

using model::kRowEdges;

// Row 0 has the negative values, row 1 + i ends at edge i, and the last is off scale.
constexpr std::size_t kRows = kRowEdges.size() + 2;

std::size_t RowOf(std::int64_t value) {
  if (value < 0) return 0;
  return 1 + static_cast<std::size_t>(std::lower_bound(kRowEdges.begin(), kRowEdges.end(), value) -
                                      kRowEdges.begin());
}

// Such as "470ns" or "1.0us".
std::string EdgeText(std::int64_t edge, bool time) {
  constexpr std::array kTimeUnits{"ns", "us", "ms", "s"};
  constexpr std::array kNumberUnits{"", "k", "M", "G"};
  auto size = static_cast<double>(edge);
  std::size_t unit = 0;
  for (; size >= 1000; size /= 1000) ++unit;
  return fmt::format("{:.{}f}{}", size, size < 10 ? 1 : 0,
                     (time ? kTimeUnits : kNumberUnits)[unit]);
}

std::string Label(std::size_t row, bool time) {
  if (row == 0) return "negative";
  if (row == 1) return "0";
  if (row == kRows - 1) return "off scale";
  return fmt::format("{}..{:<5}", EdgeText(kRowEdges[row - 2], time),
                     EdgeText(kRowEdges[row - 1], time));
}

// A bucket's middle is up to 0.78% off, which leaves 0.22% for rounding.
std::string Approximate(double value, bool time) {
  const double size = std::abs(value);
  const int digits = size != 0 && size / std::pow(10, std::floor(std::log10(size))) < 2.5 ? 4 : 3;
  return time ? text::Duration(value, digits) : text::Quantity(value, digits);
}

void WriteRows(const Distribution& values, bool time, text::Output& out) {
  std::array<Int128, kRows> counts{};
  std::array<std::int64_t, kRows> typical{};
  Int128 total = 0;
  for (const Distribution::Bucket& bucket : values.buckets()) {
    counts[RowOf(bucket.low)] += bucket.count;
    typical[RowOf(bucket.low)] = values.Typical(bucket);
    total += bucket.count;
  }
  Int128 seen = 0;
  for (std::size_t row = RowOf(values.min()); row <= RowOf(values.max()); ++row) {
    std::string bar;
    if (counts[row] == 1) {
      bar = fmt::format(" 1     ({})", Approximate(static_cast<double>(typical[row]), time));
    } else if (counts[row] != 0) {
      const auto below = static_cast<std::uint64_t>(std::min<Int128>(counts[row] - 1, UINT64_MAX));
      bar = fmt::format("{} {}", std::string(std::bit_width(below), '#'), counts[row]);
    }
    seen += counts[row];
    out.Print("{:>12}: {:<34} {:6.2f}%\n", Label(row, time), bar,
              text::Percent(static_cast<double>(seen), static_cast<double>(total)));
  }
}

void WriteFigures(const Distribution& values, bool time, text::Output& out) {
  const std::string_view unit = time ? "ns" : "";
  // The mean to two exact decimals, which a double could not give for large values.
  const Int128 count = values.count();
  const Int128 sum = std::clamp<Int128>(values.sum(), values.min() * count, values.max() * count);
  const Int128 size = sum < 0 ? -sum : sum;
  const Int128 hundredths = size / count * 100 + (size % count * 100 + count / 2) / count;
  out.Print("  min {}{}  mean {}{}.{:02}{}  max {}{}", values.min(), unit, sum < 0 ? "-" : "",
            hundredths / 100, static_cast<int>(hundredths % 100), unit, values.max(), unit);
  for (const double percent : {50.0, 90.0, 99.0, 99.9}) {
    out.Print("  p{} {}", percent,
              Approximate(static_cast<double>(*values.Percentile(percent)), time));
  }
  out.Write('\n');
}

void WriteHistogram(const Record& record, const std::string& name, text::Output& out) {
  const Distribution& values = record.measures->values;
  const bool time = record.kind != Kind::kValue;
  out.Print("==== {}: {}", name, values.count());
  // Calls that began before a reset can make the durations outnumber the calls.
  if (values.count() < record.count) out.Print(" timed of {} calls", record.count);
  out.Print("{}\n", OpenMark(record));
  if (!values.empty()) {
    WriteRows(values, time, out);
    WriteFigures(values, time, out);
  }
  out.Write("====\n");
}

bool IsAllocation(const Record& record) {
  return record.kind == Kind::kEvent && record.key.starts_with("alloc");
}

}  // namespace

bool HasHistogram(const Record& record) {
  return record.measures && (record.kind != Kind::kSampled || !record.measures->values.empty());
}

void WriteDistributions(const Snapshot& snapshot, text::Output& out, bool with_events) {
  std::vector<const Record*> rows = Pick(snapshot, [&](const Record& record) {
    return record.kind == Kind::kEvent ? with_events : HasHistogram(record);
  });
  for (auto first = rows.begin(); first != rows.end();) {
    const auto last = std::find_if(
        first, rows.end(), [&](const Record* row) { return row->category != (*first)->category; });
    std::stable_sort(first, last, [](const Record* a, const Record* b) { return a->key < b->key; });
    first = last;
  }
  Int128 allocations = 0;
  for (const Record* row : rows) allocations += IsAllocation(*row) ? row->count : 0;

  const RowNames names(rows);
  Int128 seen = 0;
  for (const Record* row : rows) {
    if (row->kind != Kind::kEvent) {
      WriteHistogram(*row, names(*row), out);
      continue;
    }
    out.Print("==== {:<12}: {:>8}", names(*row), row->count);
    if (IsAllocation(*row)) {
      seen += row->count;
      out.Print(" ({:6.2f}%)",
                text::Percent(static_cast<double>(seen), static_cast<double>(allocations)));
    }
    out.Write('\n');
  }
}

}  // namespace report

void DumpDistributions(const Snapshot& snapshot, std::ostream& out) {
  report::Dump(snapshot, out, [](const Snapshot& summed, text::Output& text) {
    report::WriteDistributions(summed, text, true);
    report::WriteTimerCost(summed, text);
  });
}

}  // namespace perftrack
