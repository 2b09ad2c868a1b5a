#include <fmt/format.h>

#include <algorithm>
#include <boost/container/flat_set.hpp>
#include <perftrack/snapshot.hpp>
#include <utility>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/call_tree.hpp"
#include "perftrack/model/key_text.hpp"
#include "perftrack/model/rename_parts.hpp"
#include "perftrack/model/snapshot_data.hpp"

namespace perftrack {
namespace {

using Records = std::span<const Record>;

// The records whose `field`, by which they are sorted, equals `value`.
template <class Field>
Records Where(Records records, Field Record::*field, const Field& value) {
  const auto first = std::partition_point(records.begin(), records.end(),
                                          [&](const Record& r) { return r.*field < value; });
  return {first, std::partition_point(first, records.end(),
                                      [&](const Record& r) { return r.*field == value; })};
}

// The same for a category or a key, which recording may have cut.
Records Named(Records records, std::string_view Record::*field, std::string_view name) {
  const Records found = Where(records, field, name);
  if (!found.empty() || name.size() <= model::kLongestKey) return found;
  return Where(records, field, std::string_view(model::AsRecorded(name)));
}

std::uint64_t SumCounts(Records records) {
  std::uint64_t sum = 0;
  for (const Record& record : records) model::AddTo(sum, record.count);
  return sum;
}

// The tree of the nodes that `edit` returns true for. The children of the others move up, and their
// own time goes to an "(other)" node, so that those above keep their totals.
template <class Edit>
std::vector<CallNode> Reshape(std::span<const CallNode> tree, Edit edit) {
  model::CallTreeBuilder builder;
  std::vector<std::size_t> indexes;
  for (CallNode node : tree) {
    if (node.parent != CallNode::kNoParent) node.parent = indexes[node.parent];
    if (edit(node)) {
      indexes.push_back(builder.Add(node));
      continue;
    }
    indexes.push_back(node.parent);
    if (node.parent == CallNode::kNoParent) continue;
    const CallNode above = builder.At(node.parent);
    builder.Add({node.parent, above.category, model::kOtherKey, above.module, node.calls,
                 node.self_ns, node.kind, above.context});
  }
  return builder.Build();
}

std::shared_ptr<detail::SnapshotData> WithoutRecords(const detail::SnapshotData& data) {
  return std::make_shared<detail::SnapshotData>(
      detail::SnapshotData{data.text, {}, {}, data.origin, {}, 0, data.divisor});
}

// Names the keys with the largest counts, for formats that cannot mark a count as a lower bound.
std::string LowerBoundNotice(std::span<const Record> marked) {
  constexpr std::size_t kMostNamed = 5;
  const Snapshot keys = Snapshot(marked).SumModules();
  std::vector<Record> heaviest(keys.begin(), keys.end());
  std::stable_sort(heaviest.begin(), heaviest.end(),
                   [](const Record& a, const Record& b) { return a.count > b.count; });
  heaviest.resize(std::min(keys.size(), kMostNamed));
  std::string names;
  for (const Record& record : heaviest) {
    names += fmt::format("{}\"{}\" in {}", names.empty() ? "" : ", ", record.key, record.category);
  }
  if (keys.size() > kMostNamed) names += fmt::format(" and {} more", keys.size() - kMostNamed);
  return fmt::format(
      "A key that arrived past a limit has only a lower bound (>=), and the rest is in {}: {}.",
      model::kOtherKey, names);
}

}  // namespace

Snapshot model::OneRecordPerKey(const Snapshot& snapshot) {
  const Record* split =
      std::adjacent_find(snapshot.begin(), snapshot.end(), [](const Record& a, const Record& b) {
        return (a.module.data() != b.module.data() || a.context != b.context) && a.key == b.key;
      });
  return split == snapshot.end() && !snapshot.data()->divisor ? snapshot : snapshot.By({});
}

Snapshot::Snapshot() : data_(std::make_shared<detail::SnapshotData>()) {}

Snapshot::Snapshot(std::span<const Record> records) {
  SnapshotBuilder builder;
  for (const Record& record : records) builder.Add(record);
  data_ = builder.Build().data_;
}

Snapshot::Snapshot(std::initializer_list<Record> records)
    : Snapshot(Records(records.begin(), records.size())) {}

Snapshot::Snapshot(std::shared_ptr<const detail::SnapshotData> data) : data_(std::move(data)) {}

Records Snapshot::records() const& { return data_->records; }

Records Snapshot::records(CategoryName category) const& {
  return Named(records(), &Record::category, model::View(category));
}

Records Snapshot::records(CategoryName category, Kind kind) const& {
  return Where(records(category), &Record::kind, kind);
}

std::span<const CallNode> Snapshot::call_tree() const& { return data_->call_tree; }

const Origin& Snapshot::origin() const& { return data_->origin; }

std::uint64_t Snapshot::Count(CategoryName category, std::string_view key, Kind kind) const {
  return SumCounts(Named(records(category, kind), &Record::key, key));
}

std::uint64_t Snapshot::Count(CategoryName category, std::string_view key) const {
  for (const Kind kind : kKinds) {
    if (const std::uint64_t count = Count(category, key, kind); count != 0) return count;
  }
  return 0;
}

std::uint64_t Snapshot::Total(CategoryName category, Kind kind) const {
  return SumCounts(records(category, kind));
}

std::uint64_t Snapshot::Total(CategoryName category) const {
  const Records found = records(category);
  return found.empty() ? 0 : Total(category, found.front().kind);
}

Record Snapshot::Find(CategoryName category, std::string_view key, Kind kind) const& {
  Record sum{.kind = kind};
  if (kind != Kind::kEvent) sum.measures = std::make_shared<Measures>();
  for (const Record& record : Named(records(category, kind), &Record::key, key)) {
    sum.category = record.category;
    sum.key = record.key;
    model::AddTo(sum, record);
  }
  return sum;
}

Record Snapshot::Find(CategoryName category, std::string_view key, Kind kind) const&& {
  struct Copies {
    std::string category;
    std::string key;
    std::shared_ptr<const Measures> measures;
  };
  Record found = Find(category, key, kind);
  const auto copies = std::make_shared<Copies>(
      Copies{std::string(found.category), std::string(found.key), found.measures});
  found.category = copies->category;
  found.key = copies->key;
  // This aliasing pointer also keeps the text alive, even for an event, whose measures are null.
  found.measures = {copies, copies->measures.get()};
  return found;
}

std::vector<std::string_view> Snapshot::categories() const& {
  std::vector<std::string_view> names;
  boost::container::flat_set<std::string_view> built_in;
  for (int i = 0; i <= static_cast<int>(Categories::Count); ++i) {
    const std::string_view name = detail::BuiltInName(static_cast<Categories>(i));
    built_in.insert(name);
    if (!records(name).empty()) names.push_back(name);
  }
  for (Records rest = records(); !rest.empty();) {
    const std::string_view name = rest.front().category;
    if (!built_in.contains(name)) names.push_back(name);
    rest = rest.subspan(Where(rest, &Record::category, name).size());
  }
  return names;
}

std::vector<std::string> Snapshot::Notices() const {
  std::vector<std::string> notices = origin().notices;
  std::uint64_t total = 0;
  bool saturated = false;
  std::vector<Record> lower_bounds;
  const Record* group = begin();
  for (const Record& record : *this) {
    if (record.kind != group->kind || !model::SameText(record.category, group->category)) {
      group = &record;
      total = 0;
    }
    model::AddTo(total, record.count);
    saturated |= total == UINT64_MAX;
    if (record.lower_bound) lower_bounds.push_back(record);
  }
  if (saturated) {
    notices.emplace_back("A count saturated at 18446744073709551615; the true one may be higher.");
  }
  if (!lower_bounds.empty()) notices.push_back(LowerBoundNotice(lower_bounds));
  return notices;
}

Snapshot Snapshot::Select(const std::function<bool(const Record&)>& keep) const {
  auto data = WithoutRecords(*data_);
  std::copy_if(begin(), end(), std::back_inserter(data->records), keep);
  data->call_tree = Reshape(call_tree(), [&](const CallNode& node) {
    const Record scope = model::RecordFor(node);
    const auto is_in = [&](Records sorted) {
      const Records named = model::RecordsOfNode(sorted, scope);
      return std::any_of(named.begin(), named.end(),
                         [&](const Record& record) { return model::IsInTreePart(record, scope); });
    };
    if (is_in(records())) return is_in(data->records);
    // A scope that was open at a reset has a node but no record.
    Record empty = scope;
    empty.measures = std::make_shared<Measures>();
    return keep(empty);
  });
  return Snapshot(std::move(data));
}

Splits Snapshot::splits() const {
  Splits found;
  const auto add = [&](const auto& items) {
    const Context* last = nullptr;
    for (const auto& item : items) {
      if (!item.module.empty()) found = found.With({Split::kModule});
      if (item.context == std::exchange(last, item.context)) continue;
      for (const Split split : model::kContextSplits) {
        if (!PartOf(item, split).empty()) found = found.With({split});
      }
    }
  };
  add(records());
  add(call_tree());
  return found;
}

Snapshot Snapshot::By(Splits splits) const {
  if (this->splits().Without(splits).empty() && !data_->divisor) return *this;
  if (!splits.empty()) {
    return model::RenameParts(*this, [&](Split split, std::string_view part) {
      return std::string(splits.Has(split) ? part : "");
    });
  }
  // The parts of a key are neighbours, so their sum needs no sorting.
  auto data = WithoutRecords(*data_);
  if (data->divisor) data->divisor->counts = data->divisor->counts.By({});
  data->records.reserve(size());
  for (const Record& record : *this) {
    Record* last = data->records.empty() ? nullptr : &data->records.back();
    if (last != nullptr && model::SameText(last->key, record.key) && last->kind == record.kind &&
        last->category == record.category) {
      model::AddTo(*last, record);
    } else {
      data->records.emplace_back(record).module = {};
      data->records.back().context = nullptr;
    }
  }
  data->call_tree = Reshape(call_tree(), [](CallNode& node) {
    node.module = {};
    node.context = nullptr;
    return true;
  });
  return Snapshot(std::move(data));
}

bool Snapshot::operator==(const Snapshot& other) const {
  return data_->records == other.data_->records && data_->call_tree == other.data_->call_tree &&
         origin() == other.origin();
}

}  // namespace perftrack
