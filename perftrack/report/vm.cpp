// The layout of 99prof.
#include <algorithm>

#include "perftrack/model/vm_categories.hpp"
#include "perftrack/report/sections.hpp"
#include "perftrack/text/units.hpp"

namespace perftrack {
namespace report {
namespace {

// A longer name pushes its own row to the right, and no other.
constexpr std::size_t kWidestColumn = 60;

struct Table {
  std::string_view title;
  std::string_view suffix;
  bool shown;
  std::span<const Record> rows;

  double Steps() const {
    double steps = 0;
    for (const Record& row : rows) steps += static_cast<double>(row.count);
    return steps;
  }
};

void WriteHeader(const Origin& origin, double steps, text::Output& out) {
  std::string command;
  double seconds = 0;
  Int128 runs = 0;
  for (const Process& process : origin.processes) {
    seconds += static_cast<double>(process.wall_ns) / 1e9;
    runs += process.runs;
    if (process.runs == 0 || runs != process.runs) continue;
    for (const std::string& word : process.command) {
      command += (command.empty() ? "" : " ") + text::Escape(word);
    }
  }
  if (runs > 1) command += fmt::format(", and {} more", runs - 1);
  out.Print("# [{}] {:.3f}s, {:.3f} MIPS\n", command, seconds,
            seconds > 0 ? steps / seconds / 1e6 : 0);
}

}  // namespace

void WriteVmProfile(const Snapshot& snapshot, text::Output& out, const VmTables& tables) {
  const auto events = [&](std::string_view name) { return snapshot.records(name, Kind::kEvent); };
  const Table all[] = {{"functions", "", tables.functions, events(model::kVmFunctions)},
                       {"lines", ":", tables.lines, events(model::kVmLines)},
                       {"instructions", "", tables.instructions, events(model::kVmInstructions)}};
  double steps = 0;
  std::size_t name_width = 0;
  std::size_t count_width = 0;
  for (const Table& table : all) {
    steps = std::max(steps, table.Steps());
    for (const Record& row : table.shown ? table.rows : std::span<const Record>()) {
      name_width =
          std::max(name_width, std::min(row.key.size() + table.suffix.size(), kWidestColumn));
      count_width = std::max(count_width, fmt::format_int(row.count).size());
    }
  }
  if (steps == 0) return;

  WriteHeader(snapshot.origin(), steps, out);
  for (const Table& table : all) {
    if (!table.shown || table.rows.empty()) continue;
    std::vector<const Record*> rows;
    for (const Record& row : table.rows) rows.push_back(&row);
    std::stable_sort(rows.begin(), rows.end(),
                     [](const Record* a, const Record* b) { return a->count > b->count; });
    out.Print("# {}\n", table.title);
    const double total = table.Steps();
    double seen = 0;
    for (const Record* row : rows) {
      const auto count = static_cast<double>(row->count);
      seen += count;
      out.Print("{:<{}}   {:>{}} {:9.2f}% {:9.2f}%\n", text::Escape(row->key).append(table.suffix),
                name_width, row->count, count_width, text::Percent(count, total),
                text::Percent(seen, total));
    }
  }
}

}  // namespace report

void DumpVmProfile(const Snapshot& snapshot, std::ostream& out, const VmTables& tables) {
  report::Dump(snapshot, out, [&](const Snapshot& summed, text::Output& text) {
    report::WriteVmProfile(summed, text, tables);
  });
}

}  // namespace perftrack
