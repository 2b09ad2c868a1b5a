// Folded stacks, as flamegraph.pl, inferno and speedscope read them.
#include "perftrack/export/output_format.hpp"
#include "perftrack/present/remarks.hpp"
#include "perftrack/query/scope_tree.hpp"
#include "perftrack/query/section.hpp"
#include "perftrack/report/provenance.hpp"
#include "perftrack/text/name.hpp"
#include "perftrack/text/output.hpp"

namespace perftrack::exporting {
namespace {

using text::Output;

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

void WriteEvents(Output& out, const query::Section& section, Modules modules) {
  const std::string category = text::ShowName(section.category, ";") + ';';
  std::string stack;
  for (const Record& record : section.records) {
    stack.clear();
    if (modules == Modules::kSplit) {
      AppendName(stack, record.module);
      stack += ';';
    }
    stack += category;
    AppendName(stack, record.key);
    stack += ' ';
    out.Write(stack);
    out.WriteCount(record.count);
    out.Write('\n');
  }
}

void WriteCallTree(Output& out, const query::ScopeTree& tree, Modules modules) {
  std::string stack = tree.kind() == Kind::kSampled ? "~estimated;" : "";
  std::vector<std::size_t> stack_sizes{stack.size()};  // By depth.
  for (const query::ScopeNode& node : tree.nodes()) {
    stack_sizes.resize(node.depth + 1);
    stack.resize(stack_sizes.back());
    std::string frame = tree.FrameName(node, ";");
    if (modules == Modules::kSplit) frame.insert(0, text::ShowName(node.module, ";`") + '`');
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
  WriteCallTree(out, of_timers ? timers : sampled, options.modules);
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
    for (const query::Section& section : query::Sections(snapshot)) {
      if (section.kind == Kind::kEvent) WriteEvents(out, section, options.modules);
    }
  }
  out.Finish();
}

}  // namespace

extern const OutputFormat kFolded{.report = WriteStacks, .shows_notices = false};

}  // namespace perftrack::exporting
