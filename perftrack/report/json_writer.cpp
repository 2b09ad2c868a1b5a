// The snapshot file, as docs/file-formats.md specifies it.
#include <map>
#include <perftrack/snapshot.hpp>
#include <utility>

#include "perftrack/model/text_pool.hpp"
#include "perftrack/os/file.hpp"
#include "perftrack/text/decimal.hpp"
#include "perftrack/text/json.hpp"
#include "perftrack/text/json_list.hpp"

namespace perftrack {
namespace {

using text::Output;
using text::WriteJsonArray;
using text::WriteJsonText;

void WriteText(Output& out, std::string_view prefix, std::string_view bytes) {
  out.Write(prefix);
  WriteJsonText(out, bytes);
}

// Femtoseconds as an exact decimal number of nanoseconds.
void WriteNanoseconds(Output& out, std::string_view prefix, Int128 fs) {
  out.Write(prefix);
  text::WriteDecimal(out, fs, 6);
}

void WriteOrigin(Output& out, const Origin& origin) {
  const auto write_text = [&](const std::string& bytes) { WriteJsonText(out, bytes); };
  WriteJsonArray(out, ",\n\"processes\":", origin.processes, "\n ", [&](const Process& process) {
    WriteText(out, R"({"host":)", process.host);
    WriteJsonArray(out, R"(,"command":)", process.command, "", write_text);
    out.Print(R"(,"runs":{},"wall_ns":{})", process.runs, process.wall_ns);
    if (process.resets != 0) out.Print(R"(,"resets":{})", process.resets);
    if (!process.endings.empty()) {
      WriteJsonArray(out, R"(,"endings":)", process.endings, "", [&](const Ending& ending) {
        out.Print(R"({{"signal":{},"status":{},"runs":{}}})", ending.signal, ending.status,
                  ending.runs);
      });
    }
    out.Write('}');
  });
  if (origin.could_record) out.Write(",\n\"could_record\":true");
  if (origin.counts_missing) out.Write(",\n\"counts_missing\":true");
  out.Print(",\n\"clock\":{{\"slowest_hz\":{},\"fastest_hz\":{}}}", origin.slowest_clock,
            origin.fastest_clock);
  if (origin.timer_cost_ns != 0) out.Print(",\n\"timer_cost_ns\":{}", origin.timer_cost_ns);
  WriteJsonArray(out, ",\n\"prices\":", origin.prices, "\n ", [&](const Price& price) {
    WriteText(out, R"({"category":)", price.category);
    WriteText(out, R"(,"source":)", CostSourceName(price.source));
    WriteText(out, R"(,"host":)", price.host);
    WriteNanoseconds(out, R"(,"lowest_ns":)", price.lowest_fs);
    WriteNanoseconds(out, R"(,"highest_ns":)", price.highest_fs);
    out.Write('}');
  });
  WriteJsonArray(out, ",\n\"notices\":", origin.notices, "\n ", write_text);
}

void WriteMeasures(Output& out, const Measures& measures) {
  const Distribution& values = measures.values;
  if (!values.empty()) {
    out.Print(R"(,"sum":{},"min":{},"max":{})", values.sum(), values.min(), values.max());
    WriteJsonArray(out, R"(,"buckets":)", values.buckets(), "", [&](const Distribution::Bucket& b) {
      out.Print("[{},{},{}]", b.low, b.high, b.count);
    });
  }
  const auto write_unless_zero = [&](std::string_view name, Int128 value) {
    if (value != 0) out.Print(R"(,"{}":{})", name, value);
  };
  write_unless_zero("recursive", measures.recursive);
  write_unless_zero("cycles", measures.cycles);
  write_unless_zero("self_ns", measures.self_ns);
  write_unless_zero("estimate_ns", measures.estimate_ns);
  write_unless_zero("variance", measures.variance);
  write_unless_zero("open", measures.open);
  write_unless_zero("open_ns", measures.open_ns);
  write_unless_zero("unknown_nesting", measures.unknown_nesting);
  write_unless_zero("not_additive", measures.not_additive);
}

void WriteRecord(Output& out, const Record& record) {
  WriteText(out, R"({"key":)", record.key);
  out.Write(R"(,"count":)");
  out.WriteCount(record.count);
  if (record.lower_bound) out.Write(R"(,"lower_bound":true)");
  if (record.cost_fs != 0) WriteNanoseconds(out, R"(,"cost_ns":)", record.cost_fs);
  if (record.measures) WriteMeasures(out, *record.measures);
  out.Write('}');
}

void WriteContext(Output& out, const Context* context) {
  out.Write(R"(,"context":{)");
  std::string_view comma;
  Context parts = model::CopyOf(context);
  for (const Split split : model::kContextSplits) {
    if (model::PartIn(parts, split).empty()) continue;
    out.Print(R"({}"{}":)", std::exchange(comma, ","), SplitName(split));
    WriteJsonText(out, model::PartIn(parts, split));
  }
  out.Write('}');
}

// The records of each category, kind, module and context, by key.
std::vector<std::vector<const Record*>> Groups(const Snapshot& snapshot) {
  std::vector<std::vector<const Record*>> groups;
  std::map<std::pair<std::string_view, model::ContextText>, std::vector<const Record*>> by_part;
  const auto close = [&] {
    for (auto& group : by_part) groups.push_back(std::move(group.second));
    by_part.clear();
  };
  const Record* last = nullptr;
  std::vector<const Record*>* group = nullptr;
  for (const Record& record : snapshot) {
    const bool continues = last != nullptr && last->kind == record.kind &&
                           model::SameText(last->category, record.category);
    if (!continues) close();
    if (!continues || !model::SameText(last->module, record.module) ||
        last->context != record.context) {
      group = &by_part[{record.module, {record.context}}];
    }
    group->push_back(&record);
    last = &record;
  }
  close();
  return groups;
}

}  // namespace

void Save(const Snapshot& snapshot, std::ostream& stream) {
  Output out(stream);
  out.Write(R"({"format":"perftrack","version":2)");
  WriteOrigin(out, snapshot.origin());
  WriteJsonArray(out, ",\n\"groups\":", Groups(snapshot), "\n ", [&](const auto& group) {
    WriteText(out, R"({"category":)", group[0]->category);
    WriteText(out, R"(,"kind":)", KindName(group[0]->kind));
    WriteText(out, R"(,"module":)", group[0]->module);
    WriteContext(out, group[0]->context);
    WriteJsonArray(out, R"(,"records":)", group, "\n  ",
                   [&](const Record* record) { WriteRecord(out, *record); });
    out.Write('}');
  });
  WriteJsonArray(out, ",\n\"call_tree\":", snapshot.call_tree(), "\n ", [&](const CallNode& node) {
    out.Write(R"({"parent":)");
    node.parent == CallNode::kNoParent ? out.Write("null") : out.WriteCount(node.parent);
    WriteText(out, R"(,"category":)", node.category);
    WriteText(out, R"(,"kind":)", KindName(node.kind));
    WriteText(out, R"(,"key":)", node.key);
    WriteText(out, R"(,"module":)", node.module);
    if (node.context != nullptr) WriteContext(out, node.context);
    out.Print(R"(,"calls":{},"self_ns":{}}})", node.calls, node.self_ns);
  });
  out.Write("}\n");
  out.Finish();
}

void Save(const Snapshot& snapshot, const std::filesystem::path& path) {
  os::ReplaceFile(path, [&](std::ostream& out) { Save(snapshot, out); });
}

}  // namespace perftrack
