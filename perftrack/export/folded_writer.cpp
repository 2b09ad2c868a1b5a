// Folded stacks, as flamegraph.pl, inferno and speedscope read them.
#include "perftrack/export/output_format.hpp"
#include "perftrack/model/parts.hpp"
#include "perftrack/present/remarks.hpp"
#include "perftrack/query/scope_tree.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/report/provenance.hpp"
#include "perftrack/text/name.hpp"
#include "perftrack/text/output.hpp"

namespace perftrack::exporting {
namespace {

using text::Output;

constexpr const char* kEstimated = "~estimated;";

// Readers take "name 12 34" for a stack with two counts.
bool EndsInNumber(std::string_view name) {
  std::size_t start = name.size();
  const auto in_number = [](char byte) { return (byte >= '0' && byte <= '9') || byte == '.'; };
  while (start != 0 && in_number(name[start - 1])) --start;
  return start != 0 && start != name.size() && name[start - 1] == ' ' && name[start] != '.';
}

// Parents are bracketed like leaves, or one frame would be drawn as two.
void AppendFrame(std::string& stack, std::string_view name) {
  if (EndsInNumber(name)) {
    stack.append("[").append(name).append("]");
  } else if (name.front() == '[' && name.back() == ']' &&
             EndsInNumber(name.substr(1, name.size() - 2))) {
    // Its own brackets must not pass for those above.
    stack.append("\\x5b").append(name.substr(1));
  } else {
    stack += name;
  }
}

void AppendName(std::string& stack, std::string_view bytes) {
  static constexpr text::PlainNames kPlain(";");
  kPlain.Has(bytes) ? AppendFrame(stack, bytes) : AppendFrame(stack, text::ShowName(bytes, ";"));
}

// Each part is a frame above the category, or for a stack, several.
template <class Item>
void AppendParts(std::string& stack, const Item& item, std::span<const Split> splits) {
  for (const Split split : splits) {
    if (split == Split::kStack) continue;
    AppendName(stack, PartOf(item, split));
    stack += ';';
  }
  for (const model::StackFrame& frame : model::FramesOf(PartOf(item, Split::kStack))) {
    AppendName(stack, frame.Text());
    stack += ';';
  }
}

// Events by their count, or scopes by their self time.
void WriteRecords(Output& out, const Snapshot& snapshot, Kind kind, Splits by) {
  const std::vector<Split> splits = by.List();
  std::string stack;
  for (const query::Section& section : query::Sections(snapshot)) {
    if (section.kind != kind) continue;
    std::string category;
    AppendName(category, section.category);
    category += ';';
    for (const Record& record : section.records) {
      if (kind != Kind::kEvent && record.measures->self_ns <= 0) continue;
      stack = kind == Kind::kSampled ? kEstimated : "";
      if (!splits.empty()) AppendParts(stack, record, splits);
      stack += category;
      AppendName(stack, record.key);
      stack += ' ';
      out.Write(stack);
      kind == Kind::kEvent ? out.WriteCount(record.count)
                           : out.Print("{}", record.measures->self_ns);
      out.Write('\n');
    }
  }
}

void WriteCallTree(Output& out, const query::ScopeTree& tree, Splits by) {
  const std::vector<Split> of_roots = by.Without({Split::kModule}).List();
  std::string stack = tree.kind() == Kind::kSampled ? kEstimated : "";
  std::vector<std::size_t> stack_sizes{stack.size()};  // By depth.
  for (const query::ScopeNode& node : tree.nodes()) {
    stack_sizes.resize(node.depth + 1);
    stack.resize(stack_sizes.back());
    if (node.depth == 0) AppendParts(stack, node, of_roots);
    std::string frame = tree.FrameName(node, ";");
    if (by.Has(Split::kModule)) frame.insert(0, text::ShowName(node.module, ";`") + '`');
    AppendFrame(stack, frame);
    if (node.self_ns > 0) out.Print("{} {}\n", stack, node.self_ns);
    stack += ';';
    stack_sizes.push_back(stack.size());
  }
}

// Flame graphs add up all the lines of a file, so measured and estimated times never share one.
void WriteOneTree(Output& out, const Snapshot& snapshot, const ReportOptions& options) {
  const query::ScopeTree timers(snapshot, Kind::kTimer);
  const query::ScopeTree sampled(snapshot, Kind::kSampled);
  const bool of_timers = !options.sampled_tree && !timers.nodes().empty();
  const query::ScopeTree& tree = of_timers ? timers : sampled;
  if (options.by == options.by.Without(model::kCallerSplits)) {
    WriteCallTree(out, tree, options.by);
  } else {
    WriteRecords(out, snapshot, tree.kind(), options.by);
  }
  if (!options.warn) return;
  for (const std::string& line : present::OpenScopes(snapshot)) options.warn(line);
  if (const std::string cost = report::TimerCostLine(snapshot); of_timers && !cost.empty()) {
    options.warn(cost);
  }
  if (of_timers && sampled.recorded()) {
    options.warn("The sampled scopes have a call tree of their own, which --sampled-tree writes.");
  }
}

void WriteStacks(const Snapshot& snapshot, std::ostream& stream, const ReportOptions& options) {
  Output out(stream);
  if (options.call_tree || options.sampled_tree) {
    WriteOneTree(out, snapshot, options);
  } else {
    WriteRecords(out, snapshot, Kind::kEvent, options.by);
  }
  out.Finish();
}

}  // namespace

extern const OutputFormat kFolded{.report = WriteStacks, .shows_notices = false};

}  // namespace perftrack::exporting
