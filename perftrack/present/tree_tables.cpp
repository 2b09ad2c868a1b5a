// The tables whose rows form a tree: callers, native stacks, and the call trees of scopes.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "perftrack/model/prices.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/present/frame_tree.hpp"
#include "perftrack/present/report_tables.hpp"
#include "perftrack/present/wording.hpp"

namespace perftrack::present {
namespace {

// The position has a column of its own, so that no long function can push it out of sight.
constexpr std::string_view kPositionTitle = "at";

Name PositionOf(const model::StackFrame& frame) {
  return frame.position.empty() ? std::nullopt : Name(frame.position);
}

// The divisor's count under the same callers as a node of the inverted tree of `key`.
std::uint64_t DivisorOf(const Divisors& divisors, const FrameTree& tree, std::size_t node,
                        Record key) {
  if (!divisors) return 0;
  std::string inner_frames;
  for (; tree[node].parent != node; node = tree[node].parent) {
    model::AppendFrame(inner_frames, tree[node].frame);
  }
  Context context = model::CopyOf(key.context);
  context.stack = inner_frames;
  key.context = &context;
  return divisors.For(key);
}

// The indexes of the `top` nodes by total, rising. A parent ranks before its children.
std::vector<std::size_t> LongestNodes(std::span<const query::ScopeNode> nodes, std::size_t top) {
  std::vector<std::size_t> indexes(nodes.size());
  std::iota(indexes.begin(), indexes.end(), 0);
  if (query::Shown(nodes.size(), top) == nodes.size()) return indexes;
  std::stable_sort(indexes.begin(), indexes.end(), [&](std::size_t a, std::size_t b) {
    return nodes[a].total_ns > nodes[b].total_ns;
  });
  indexes.resize(top);
  std::sort(indexes.begin(), indexes.end());
  return indexes;
}

}  // namespace

Table ReportTables::Callers(const query::Summary& summary, std::size_t most,
                            CallerLimit limit) const {
  if (!by_.Has(Split::kStack)) return {};
  // Where each event has its own cost, the dearest callers need not be the most frequent.
  const bool by_cost = !order_ && summary.kind == Kind::kEvent &&
                       model::HasPrice(rows_.origin(), summary.category, model::Basis::kInPlace);
  const std::optional<Order> order = by_cost ? Order::kTime : order_;
  const Lead lead = LeadOf(summary, order);
  const std::vector<const Record*> keys = TopRows(summary, order);

  const auto tree = std::make_shared<FrameTree>(lead.figure, Amounts::kOneKey);
  std::vector<std::size_t> roots;
  double longest = 0;
  for (const Record* key : keys) {
    roots.push_back(tree->AddRoot());
    longest = std::max(longest, Amounts::Of(*key)[lead.figure]);
    for (const Record& record : PartsOfRow(rows_by_stack_, *key)) {
      std::vector<model::StackFrame> frames = model::FramesOf(PartOf(record, Split::kStack));
      std::reverse(frames.begin(), frames.end());
      tree->Add(roots.back(), frames, record);
    }
  }
  std::vector<FrameTree::Line> lines;
  const std::size_t at_once = limit == CallerLimit::kForAllKeys ? roots.size() : 1;
  for (std::size_t i = 0; i < roots.size(); i += at_once) {
    const auto more = tree->Lines(std::span(roots).subspan(i, at_once), most);
    lines.insert(lines.end(), more.begin(), more.end());
  }

  Columns columns(divisors_.name());
  AddAmounts(summary, lead, longest, false, columns);
  if (summary.kind == Kind::kEvent) columns.AddSparkline(timeline_);
  Table table{.category = summary.category,
              .title = Heading(summary, lead) + "; top callers",
              .columns = columns.list(),
              .name_titles = NameTitles(row_splits_, kPositionTitle),
              .rows = lines.size(),
              .notes = LeftOut(summary, lead, keys)};
  table.name_titles.emplace_back("key and callers");
  if (lines.size() < tree->size()) {
    table.notes.push_back(Counted(tree->size() - lines.size(), "frame") + " left out.");
  }
  table.fill = [=, this, rank = std::size_t{0}, name = std::string()](std::size_t i,
                                                                      Row& row) mutable {
    const FrameTree::Line& line = lines[i];
    if (line.depth == 0) rank = i == 0 ? 0 : rank + 1;
    const Record& key = *keys[rank];
    std::fill(row.names.begin(), row.names.end(), std::nullopt);
    row.depth = line.depth;
    if (line.depth == 0) {
      columns.FillRow(SubjectOf(key), row);
      SetParts(key, row_splits_, row);
      row.names.back() = key.key;
      return;
    }
    const FrameTree::Node& node = (*tree)[line.node];
    columns.FillRow({node.amounts, nullptr, DivisorOf(divisors_by_stack_, *tree, line.node, key)},
                    row);
    name = most == 0 ? std::string(node.frame.function) : ShortFunctionName(node.frame.function);
    if (line.skipped != 0) name += fmt::format(" (+{})", Counted(line.skipped, "frame"));
    row.names[row.names.size() - 2] = PositionOf(node.frame);
    row.names.back() = name;
  };
  return table;
}

std::vector<Table> ReportTables::Stacks(const query::Summary& summary) const {
  std::vector<Table> tables;
  if (!by_.Has(Split::kStack)) return tables;
  const std::span<const Record> records = rows_by_stack_.records(summary.category, summary.kind);
  for (const Figure figure : FiguresOf(summary)) {
    const double whole = Amounts::Of(records, Amounts::kSeveralKeys)[figure];
    const bool any_negative = std::any_of(records.begin(), records.end(), [&](const Record& r) {
      return Amounts::Of({&r, 1}, Amounts::kSeveralKeys)[figure] < 0;
    });
    if (whole == 0 || any_negative) continue;

    const auto tree = std::make_shared<FrameTree>(figure, Amounts::kSeveralKeys);
    const std::size_t root = tree->AddRoot();
    for (const Record& record : records) {
      std::vector<model::StackFrame> path;
      for (const Split split : row_splits_.List()) path.push_back({PartOf(record, split)});
      const auto frames = model::FramesOf(PartOf(record, Split::kStack));
      path.insert(path.end(), frames.begin(), frames.end());
      path.push_back({record.key});
      tree->Add(root, path, record);
    }
    const std::vector<FrameTree::Line> lines = tree->Lines({&root, 1}, 0);
    const std::string title = figure == Figure::kTime && model::IsScope(summary.kind)
                                  ? "self time"
                                  : TitleOf(summary.kind, figure);
    Columns columns;
    columns.AddAmount({title}, figure);
    columns.AddShare(figure, whole, 0);
    tables.push_back({.category = summary.category,
                      .title = "by " + title,
                      .columns = columns.list(),
                      .name_titles = {kPositionTitle, "frame"},
                      .rows = lines.size() - 1,
                      .fill =
                          [=](std::size_t i, Row& row) {
                            const FrameTree::Node& node = (*tree)[lines[i + 1].node];
                            columns.FillRow({node.amounts}, row);
                            row.names = {PositionOf(node.frame), node.frame.function};
                            row.depth = lines[i + 1].depth - 1;
                          },
                      .sum_text =
                          [figure, kind = summary.kind](double sum) {
                            return figure == Figure::kTime ? PlainTime(kind, sum)
                                                           : fmt::format("{:.0f}", sum);
                          }});
  }
  return tables;
}

Table ReportTables::CallTree(Kind kind) const {
  const query::ScopeTree& tree = TreeOf(kind);
  if (!tree.recorded()) return {};
  const std::vector<std::size_t> indexes = LongestNodes(tree.nodes(), top_);
  const auto whole = static_cast<double>(tree.total_ns());
  const Splits splits = by_.Without(model::kCallerSplits);
  const Divisors divisors(for_trees_);

  // A node has no margin of its own, so its times are set here.
  Columns columns(divisors.name());
  columns.Add({"total"});
  columns.AddShare(Figure::kTime, whole, 2);
  columns.AddBar(Figure::kTime, whole);
  columns.AddRatio(Figure::kTime, 1);
  const std::size_t self_column = columns.list().size();
  columns.Add({"self"});
  columns.AddAmount({"calls", 1}, Figure::kCount);
  columns.AddRatio(Figure::kCount, 3);

  const std::string title = kind == Kind::kSampled ? "Sampled call tree" : "Call tree";
  const std::string time = TimeText(kind, whole, tree.variance());
  const bool has_time = !time.empty();
  Table table{.title = has_time ? title + ": " + time : title,
              .columns = columns.list(),
              .name_titles = NameTitles(splits, kind == Kind::kSampled ? "scope" : "timer"),
              .rows = indexes.size(),
              .sum_text = [kind](double sum) { return PlainTime(kind, sum); }};
  if (tree.spans_categories()) table.name_titles.insert(table.name_titles.end() - 1, "category");
  if (indexes.size() < tree.nodes().size()) {
    table.notes = {Counted(tree.nodes().size() - indexes.size(), "row") + " left out."};
  }
  table.fill = [=, &tree](std::size_t i, Row& row) {
    const query::ScopeNode& node = tree.nodes()[indexes[i]];
    const Amounts amounts{.kind = kind, .totals = {.count = node.calls}, .total_ns = node.total_ns};
    columns.FillRow({amounts, nullptr, divisors.For(model::RecordFor(node))}, row);
    for (const auto& [column, time_ns] :
         {std::pair(std::size_t{0}, node.total_ns), std::pair(self_column, node.self_ns)}) {
      const auto nanoseconds = static_cast<double>(time_ns);
      row.cells[column].Set(has_time ? PlainTime(kind, nanoseconds) : "", nanoseconds);
    }
    SetParts(node, splits, row);
    if (tree.spans_categories()) row.names[row.names.size() - 2] = node.category;
    row.names.back() = node.key;
    row.depth = node.depth;
  };
  return table;
}

}  // namespace perftrack::present
