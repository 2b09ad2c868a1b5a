#include "perftrack/query/remainder.hpp"

#include <utility>

#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/model/totals.hpp"

namespace perftrack::query {
namespace {

using Bucket = Distribution::Bucket;

template <class Number>
Number TakeUpTo(Number& rest, Number wanted) {
  const Number taken = std::max<Number>(std::min(wanted, rest), 0);
  rest -= taken;
  return taken;
}

bool Holds(const Bucket& bucket, Int128 value) {
  return bucket.low <= value && value <= bucket.high;
}

// The distribution of some of the values of `whole`. Its min and max are the ends of its buckets,
// and a lone value is known from the sum. But the slices must add up to the whole. So a lone value
// in the bucket of the whole's min or max keeps that extreme, unless `others` has the bucket too.
Distribution SubsetOf(const Distribution& whole, std::vector<Bucket> buckets, Int128 sum,
                      std::span<const Bucket> others) {
  if (buckets.empty()) return {};
  const Bucket& first = buckets.front();
  const bool keeps_min =
      Holds(first, whole.min()) && (others.empty() || others.front().low != first.low);
  const bool keeps_max =
      Holds(first, whole.max()) && (others.empty() || others.back().low != first.low);
  std::int64_t min = std::max(first.low, whole.min());
  std::int64_t max = std::min(buckets.back().high, whole.max());
  if (buckets.size() == 1 && first.count == 1 && min <= sum && sum <= max) {
    if (!keeps_min) min = static_cast<std::int64_t>(sum);
    if (!keeps_max) max = static_cast<std::int64_t>(sum);
  }
  return {std::move(buckets), sum, min, max};
}

Distribution TakeValues(const Distribution& whole, Distribution& rest, const Distribution& wanted) {
  std::vector<Bucket> taken;
  std::vector<Bucket> left;
  auto next = wanted.buckets().begin();
  for (Bucket bucket : rest.buckets()) {
    while (next != wanted.buckets().end() && next->low < bucket.low) ++next;
    if (next != wanted.buckets().end() && next->low == bucket.low) {
      taken.push_back({bucket.low, bucket.high, TakeUpTo(bucket.count, next->count)});
    }
    if (bucket.count != 0) left.push_back(bucket);
  }
  const Int128 sum = taken.empty() ? 0 : left.empty() ? rest.sum() : wanted.sum();
  Distribution slice = SubsetOf(whole, std::move(taken), sum, left);
  rest = SubsetOf(whole, std::move(left), rest.sum() - sum, {});
  return slice;
}

Record TakeFrom(const Record& whole, Record& rest, const Record& wanted) {
  Record slice = rest;
  std::uint64_t count = wanted.count;
  if (rest.measures) {
    Measures left = *rest.measures;
    Int128 total_ns = left.values.sum() + left.open_ns;
    Measures taken{.values =
                       TakeValues(whole.measures->values, left.values, wanted.measures->values)};
    if (rest.kind == Kind::kValue) count = taken.values.count();
    if (rest.kind == Kind::kTimer) {
      taken.open_ns = TakeUpTo(total_ns, model::TotalNanoseconds(wanted)) - taken.values.sum();
      left.open_ns -= taken.open_ns;
    }
    taken.recursive = TakeUpTo(left.recursive, wanted.measures->recursive);
    for (const auto field :
         {&Measures::cycles, &Measures::self_ns, &Measures::estimate_ns, &Measures::variance}) {
      taken.*field = TakeUpTo(left.*field, (*wanted.measures).*field);
    }
    slice.measures = std::make_shared<Measures>(std::move(taken));
    rest.measures = std::make_shared<Measures>(std::move(left));
  }
  // Each reading may have another price, so only that of the whole counts.
  const Int128 cost = rest.cost_fs;
  const std::uint64_t all = rest.count;
  slice.count = TakeUpTo(rest.count, count);
  slice.cost_fs = slice.count == 0 ? 0 : slice.count == all ? cost : cost / all * slice.count;
  rest.cost_fs = cost - slice.cost_fs;
  return slice;
}

std::string_view ThreadNumber(std::string_view thread) {
  return thread.substr(thread.rfind('#') + 1);
}

}  // namespace

Remainder::Remainder(const Snapshot& whole)
    : whole_(whole),
      records_(whole.begin(), whole.end()),
      tree_(whole.call_tree().begin(), whole.call_tree().end()) {
  for (std::size_t i = 0; i < tree_.size(); ++i) paths_[PathOf(tree_[i], tree_[i].parent)] = i;
}

Remainder::Path Remainder::PathOf(const CallNode& node, std::size_t parent) {
  return {parent,
          node.kind,
          node.category,
          node.key,
          node.module,
          PartOf(node, Split::kProcess),
          ThreadNumber(PartOf(node, Split::kThread))};
}

Record* Remainder::Match(const Record& wanted) {
  if (const Record* same = model::FindRecord(records_, wanted))
    return &records_[same - records_.data()];
  if (PartOf(wanted, Split::kThread).empty()) return nullptr;
  const auto unnamed = [](const Record& record) {
    Context context = model::CopyOf(record.context);
    context.thread = ThreadNumber(context.thread);
    return context;
  };
  const auto [first, last] = std::equal_range(
      records_.begin(), records_.end(), wanted, [](const Record& a, const Record& b) {
        return std::tie(a.category, a.kind, a.key, a.module) <
               std::tie(b.category, b.kind, b.key, b.module);
      });
  const auto found = std::find_if(
      first, last, [&](const Record& record) { return unnamed(record) == unnamed(wanted); });
  return found != last ? &*found : nullptr;
}

Snapshot Remainder::Take(const Snapshot& wanted) {
  SnapshotBuilder slice;
  for (const Record& record : wanted) {
    if (Record* rest = Match(record))
      slice.Add(TakeFrom(whole_.begin()[rest - records_.data()], *rest, record));
  }
  struct Found {
    std::size_t in_whole = CallNode::kNoParent;
    std::size_t in_slice = CallNode::kNoParent;
  };
  std::vector<std::optional<Found>> found;
  std::vector<CallNode> tree;
  for (const CallNode& node : wanted.call_tree()) {
    const std::optional<Found> parent =
        node.parent == CallNode::kNoParent ? Found{} : found[node.parent];
    const auto path = parent ? paths_.find(PathOf(node, parent->in_whole)) : paths_.end();
    found.emplace_back();
    if (path == paths_.end()) continue;
    found.back() = {path->second, tree.size()};
    CallNode& rest = tree_[path->second];
    CallNode& taken = tree.emplace_back(rest);
    taken.parent = parent->in_slice;
    taken.calls = TakeUpTo(rest.calls, node.calls);
    taken.self_ns = TakeUpTo(rest.self_ns, node.self_ns);
  }
  slice.Add(tree);
  return slice.Build();
}

Snapshot Remainder::Rest() const {
  SnapshotBuilder rest;
  for (const Record& record : records_) {
    if (record.count != 0 || record.measures) rest.Add(record);
  }
  rest.Add(tree_);
  return rest.Build();
}

}  // namespace perftrack::query
