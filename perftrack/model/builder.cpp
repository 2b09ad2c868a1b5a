#include <perftrack/snapshot.hpp>
#include <utility>

#include "perftrack/model/assemble.hpp"
#include "perftrack/model/call_tree.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/model/totals.hpp"

namespace perftrack {

struct SnapshotBuilder::State {
  struct Entry {
    Record* record;    // Quicker than indexing the list, which divides.
    std::size_t next;  // The entry that was last added to after this one.
  };

  // Neighbouring records mostly share their category and module.
  [[gnu::always_inline]] void Remember(std::string_view& kept, std::string_view name) const {
    if (kept.data() == nullptr || !model::SameText(kept, name)) kept = text->Share(name);
  }

  void AddOrigins() {
    model::AddTo(origin, recent);
    recent = {};
  }

  std::shared_ptr<model::TextPool> text = std::make_shared<model::TextPool>();
  model::TextPool keys;
  std::string_view category;
  std::string_view module;
  model::FlatIndex index;
  model::RecordList records;
  std::vector<Entry> entries;
  std::size_t last = 0;
  model::CallTreeBuilder call_tree;
  Origin origin;
  Origin recent;  // Processes wait here, so that many different commands are sorted in batches.
};

SnapshotBuilder::SnapshotBuilder() : state_(std::make_unique<State>()) {}
SnapshotBuilder::SnapshotBuilder(SnapshotBuilder&&) noexcept = default;
SnapshotBuilder& SnapshotBuilder::operator=(SnapshotBuilder&&) noexcept = default;
SnapshotBuilder::~SnapshotBuilder() = default;

void SnapshotBuilder::Add(const Record& record) {
  State& state = *state_;
  state.Remember(state.category, record.category);
  state.Remember(state.module, record.module);
  const Context* context = record.context != nullptr ? state.text->Share(record.context) : nullptr;
  const auto matches = [&](std::size_t at) __attribute__((always_inline)) {
    const Record& known = *state.entries[at].record;
    return model::SameText(record.key, known.key) && known.kind == record.kind &&
           known.category.data() == state.category.data() &&
           known.module.data() == state.module.data() && known.context == context;
  };
  // The files of one program list much the same keys in the same order, so the next record is
  // usually the one that followed the previous record last time. That saves hashing, and the
  // index's cache misses.
  std::size_t at = state.entries.empty() ? 0 : state.entries[state.last].next;
  if (state.entries.empty() || !matches(at)) {
    const std::uint64_t seed = reinterpret_cast<std::uintptr_t>(state.category.data()) * 0x10001 +
                               (reinterpret_cast<std::uintptr_t>(state.module.data()) << 24) +
                               text::HashWord(reinterpret_cast<std::uintptr_t>(context), 0);
    at = state.index.FindOrAdd(model::HashText(record.key, seed), matches).first;
    if (!state.entries.empty()) state.entries[state.last].next = at;
  }
  state.last = at;
  if (at < state.entries.size()) return model::AddTo(*state.entries[at].record, record);

  Record& added = state.records.emplace_back(record);
  state.entries.push_back({&added, at});
  added.category = state.category;
  added.module = state.module;
  added.context = context;
  added.key = state.keys.Copy(record.key);
  if (added.kind == Kind::kEvent) {
    added.measures = nullptr;
  } else if (!added.measures) {
    added.measures = std::make_shared<Measures>();
  }
}

void SnapshotBuilder::Add(std::span<const CallNode> call_tree) {
  std::vector<std::size_t> indexes;
  indexes.reserve(call_tree.size());
  for (CallNode node : call_tree) {
    if (node.parent != CallNode::kNoParent) {
      if (node.parent >= indexes.size()) throw Error("a call node comes before its parent");
      if (node.kind != call_tree[node.parent].kind) {
        throw Error("a call node is not of its parent's kind");
      }
      node.parent = indexes[node.parent];
    }
    if (!model::IsScope(node.kind)) throw Error("a call node must be a timer or a sampled scope");
    indexes.push_back(state_->call_tree.Add(node, state_->text.get()));
  }
}

void SnapshotBuilder::Add(const Origin& origin) {
  Origin rest = origin;
  for (Process& process : std::exchange(rest.processes, {})) {
    state_->recent.processes.push_back(std::move(process));
  }
  auto known = std::exchange(state_->origin.processes, {});
  model::AddTo(state_->origin, rest);
  state_->origin.processes = std::move(known);
  if (state_->recent.processes.size() > state_->origin.processes.size()) state_->AddOrigins();
}

void SnapshotBuilder::Add(const Snapshot& snapshot) {
  for (const Record& record : snapshot) Add(record);
  Add(snapshot.call_tree());
  Add(snapshot.origin());
}

Snapshot SnapshotBuilder::Build() {
  const auto state = std::exchange(state_, std::make_unique<State>());
  state->AddOrigins();
  state->index = {};
  state->entries = decltype(state->entries)();
  auto data = std::make_shared<detail::SnapshotData>();
  data->records = model::Assemble(state->records, *state->text);
  data->call_tree = state->call_tree.Build();
  data->origin = std::move(state->origin);
  data->text = state->text;
  return Snapshot(std::move(data));
}

Snapshot Merge(const Snapshot& a, const Snapshot& b) { return Merge({a, b}); }

}  // namespace perftrack
