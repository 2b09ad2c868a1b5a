// What the parts of the store's reader share.
#ifndef PERFTRACK_STORE_READING_HPP_
#define PERFTRACK_STORE_READING_HPP_

#include <unordered_map>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/assemble.hpp"
#include "perftrack/model/call_tree.hpp"
#include "perftrack/store/read_parts.hpp"
#include "perftrack/store/reader.hpp"

namespace perftrack::store {

// One key's figures beyond a count of events, added up over all shards.
struct KeyFigures {
  Measures measures;
  std::vector<Distribution::Bucket> buckets;
  std::size_t distinct_buckets = 0;  // When they were last joined.
  Int128 sum = 0;
  Range range{INT64_MAX, INT64_MIN};
  Int128 total_ns = 0;  // Of a timer.
  double squares = 0;   // Of a sampled scope: see ObservedNode.
  double late_ns = 0;
};

struct Reading {
  // How far `count` has risen since the last reset. It never falls, so the figures of consecutive
  // intervals add up, whatever the writer was doing meanwhile.
  std::uint64_t Take(std::uint64_t count, const std::uint64_t& baseline) const {
    const std::uint64_t before = Load(baseline);
    if (count <= before) return 0;
    if (options.reset) Store(baseline, count);
    return count - before;
  }
  std::uint64_t Take(const Counter& counter) const {
    return Take(Load(counter.count, kAcquire), counter.baseline);
  }

  // Null if another shard wrote the key just after the view was taken.
  Record*& Named(std::uint32_t id) {
    // Ids are dense in a sound file, but a damaged one must not cost memory.
    if (id >= view.bytes() / sizeof(Cell)) return sparse[id];
    if (id >= dense.size()) dense.resize(std::max<std::size_t>(id + 1, dense.size() * 2));
    return dense[id];
  }

  // The part of a key's record that has what `item` counts. Split by thread, each has its own.
  Record* PartFor(Record* key, const Item& item) {
    const std::uint32_t thread = key != nullptr ? parts.ThreadOf(item) : 0;
    if (thread == 0) return key;
    Record*& part = in_threads[{key, thread}];
    if (part == nullptr) {
      part = &records.emplace_back(Record{key->category, key->key, 0, key->kind, key->module});
      part->context = parts.InThread(*key->context, thread);
      if (part->kind != Kind::kEvent) key_figures[part];
    }
    return part;
  }

  Record* RecordOf(const Item& item) { return PartFor(Named(item.id), item); }

  KeyFigures* KeyFiguresOf(const Item& item) {
    Record* record = RecordOf(item);
    if (record != nullptr && record->kind == Kind::kEvent)
      view.Fail(&item, "an event has measures");
    return record != nullptr ? &key_figures[record] : nullptr;
  }

  const View& view;
  const ReadOptions& options;
  std::shared_ptr<model::TextPool> text = std::make_shared<model::TextPool>();
  PartNames parts{view, *text};
  model::RecordList records{};
  std::map<std::pair<Record*, std::uint32_t>, Record*> in_threads{};
  std::vector<const Item*> measured{};  // The items of values and scopes, in order.
  std::unordered_map<std::uint64_t, Record*> slots{};
  std::vector<Record*> dense{};
  std::unordered_map<std::uint32_t, Record*> sparse{};
  std::unordered_map<Record*, KeyFigures> key_figures{};
  std::vector<std::string> notices{};
};

// Adds the logs and buckets to the key_figures.
void ReadValues(Reading& reading);
Distribution FinishValues(KeyFigures& figures);

// Adds the calls and times of scopes to the key_figures and the records. Returns the end of the
// time that was read, on the monotonic clock.
std::uint64_t ReadScopes(Reading& reading, model::CallTreeBuilder& tree);

// Who recorded, and all that a report must say of what the limits left out.
Origin ReadOrigin(Reading& reading, std::uint64_t end_ns, bool has_other, std::string_view choice);

}  // namespace perftrack::store

#endif  // PERFTRACK_STORE_READING_HPP_
