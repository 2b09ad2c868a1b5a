// Version 1 of the live file. Its process may still be running, so whatever can change is read by
// one atomic load, and every bound is checked.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <perftrack/costs.hpp>
#include <unordered_map>

#include "perftrack/import/live_reader.hpp"
#include "perftrack/import/live_v1_layout.hpp"
#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/edges.hpp"

namespace perftrack::importing {
namespace live_v1 {
namespace {

using model::AddTo;

template <class T>
T Load(const T& field) {
  return std::atomic_ref<T>(const_cast<T&>(field)).load(std::memory_order_acquire);
}

std::uint64_t SinceReset(const std::uint64_t& count, const std::uint64_t& baseline) {
  const std::uint64_t before = Load(baseline);
  return std::max(Load(count), before) - before;
}

std::uint64_t SinceReset(const Counter& counter) {
  return SinceReset(counter.count, counter.baseline);
}

// One of the two copies is always whole, even if the writer was killed between two stores.
Int128 SumOf(const Values& values) {
  Int128 sum = 0;
  for (int attempt = 0; attempt < 1000; ++attempt) {
    const std::uint32_t version = Load(values.sum_version);
    const auto& words = values.sums[version % 2];
    sum = Int128{static_cast<std::int64_t>(Load(words[1]))} << 64 | Load(words[0]);
    if (Load(values.sum_version) == version) break;
  }
  return sum;
}

Int128 Rounded(double number) {
  return number > 0 ? static_cast<Int128>(std::round(std::min(number, 1e38))) : 0;
}

// The measures of one key, from the threads that have been read so far.
struct MeasureSums {
  void AddValues(const Values& values) {
    if (Load(values.has_newest) != 0) AddBucket(Load(values.newest), 1);
    AddTo(sum, SumOf(values));
    min = std::min(min, Load(values.min));
    max = std::max(max, Load(values.max));
  }

  void AddBucket(std::int64_t value, std::uint64_t count) {
    buckets.emplace_back(Distribution::BucketOf(value)).count = count;
  }

  void AddEstimate(const Sampler& sampler, double calls) {
    const double weight = Load(sampler.w);
    if (!(weight > 0)) return;
    const double mean = Load(sampler.wd) / weight;
    const double scale = calls / weight;
    const double scatter =
        Load(sampler.wwdd) - 2 * mean * Load(sampler.wwd) + mean * mean * Load(sampler.ww);
    AddTo(measures.estimate_ns, Rounded(mean * calls));
    // Scaled up as an error is, but never down below what so few calls would have on their own.
    AddTo(measures.variance, Rounded(scatter * scale * std::max(scale, 1.0)));
  }

  void MoveInto(Record& record) {
    if (!buckets.empty()) {
      // A value that is being recorded may be in the min or max, but not yet in a bucket.
      const auto [first, last] = std::minmax_element(
          buckets.begin(), buckets.end(), [](auto& a, auto& b) { return a.low < b.low; });
      min = std::clamp(min, first->low, first->high);
      max = std::clamp(max, std::max(min, last->low), last->high);
      measures.values = Distribution(std::move(buckets), sum, min, max);
    }
    // Inner calls of a recursion that is still open have self time, but no total yet.
    if (record.kind == Kind::kTimer) {
      measures.self_ns = std::min(measures.self_ns, std::max<Int128>(measures.values.sum(), 0));
    }
    if (record.kind == Kind::kSampled) measures.self_ns = measures.estimate_ns;
    // Values count by their buckets, so that the two agree while the writer is at work. A call
    // that a reset met halfway may have left its time and not its count.
    std::uint64_t seen = measures.values.count();
    AddTo(seen, measures.recursive);
    record.count = record.kind == Kind::kValue ? seen : std::max(record.count, seen);
    record.measures = std::make_shared<Measures>(std::move(measures));
  }

  Measures measures;
  std::vector<Distribution::Bucket> buckets;
  Int128 sum = 0;
  std::int64_t min = INT64_MAX;
  std::int64_t max = INT64_MIN;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes)
      : bytes_(bytes),
        header_(*reinterpret_cast<const Header*>(bytes.data())),
        epoch_(Load(header_.epoch)) {}

  Snapshot Read() {
    for (std::string_view rest : UsedPartsOfBlocks()) {
      while (!rest.empty()) {
        const auto& entry = *reinterpret_cast<const Entry*>(rest.data());
        if (entry.words == 0 || entry.size() > rest.size()) {
          Fail(&entry, "a record overruns its block");
        }
        ReadNames(entry);
        rest.remove_prefix(entry.size());
      }
    }
    // Buckets come first, so that the min, the max and the calls cover every value counted.
    for (const Octave* octave : octaves_) ReadOctave(*octave);
    for (const Entry* entry : figures_) ReadFigures(*entry);
    for (auto& [record, sums] : measured_) sums.MoveInto(*record);

    SnapshotBuilder builder;
    bool overflowed = false;
    for (const auto& [id, record] : keys_) {
      builder.Add(record);
      overflowed |= record.count != 0 && record.key == kOverflowKey;
    }
    for (const auto& [index, record] : counted_) builder.Add(record);
    builder.Add(tree_);
    builder.Add(ReadOrigin(overflowed));
    return WithCosts(builder.Build(), costs_);
  }

  bool MetReset() const { return !IsCurrent(header_.epoch); }

 private:
  std::vector<std::string_view> UsedPartsOfBlocks() const {
    std::vector<const Block*> blocks;
    for (std::string_view rest = bytes_.substr(sizeof(Header)); rest.size() >= sizeof(Block);) {
      const auto* block = reinterpret_cast<const Block*>(rest.data());
      const std::uint32_t size = Load(block->size);
      if (size == 0) {
        // `used` is stored later than `size`, so a second look tells a new block from damage.
        if (Load(block->used) != 0 && Load(block->size) == 0) Fail(block, "a block has no size");
        break;
      }
      if (size % 64 != 0 || size > rest.size()) Fail(block, "a block has a wrong size");
      blocks.push_back(block);
      rest.remove_prefix(size);
    }
    // Backwards, so that whatever a thread wrote before an entry that is seen is seen too.
    std::vector<std::string_view> parts(blocks.size());
    for (std::size_t i = blocks.size(); i-- > 0;) {
      const std::uint32_t used = Load(blocks[i]->used);
      if (used % 8 != 0 || used > Load(blocks[i]->size) - sizeof(Block)) {
        Fail(blocks[i], "a block uses more than its size");
      }
      parts[i] = {reinterpret_cast<const char*>(blocks[i] + 1), used};
    }
    return parts;
  }

  // Reads keys, modules and costs. The other entries refer to keys, and so they wait.
  void ReadNames(const Entry& entry) {
    if (entry.type == kModule) {
      modules_[entry.id] = NameOf(As<Module>(entry));
    } else if (entry.type == kCell) {
      ReadCell(As<Cell>(entry));
    } else if (entry.type == kCost) {
      const Cost& cost = As<Cost>(entry);
      costs_.Set(NameOf(cost), std::chrono::duration<double, std::femto>(Load(cost.femtoseconds)));
    } else if (entry.type == kCounterName) {
      const auto& name = As<CounterName>(entry);
      const std::size_t names = std::size_t{name.module_size} + name.category_size;
      const std::string_view text = KeyText(entry, sizeof name, names + name.key_size);
      counted_[entry.id] = {text.substr(name.module_size, name.category_size), text.substr(names),
                            0, Kind::kEvent, text.substr(0, name.module_size)};
    } else if (entry.type == kOctave) {
      octaves_.push_back(&As<Octave>(entry));
    } else if (entry.type != kPrivate) {
      figures_.push_back(&entry);
    }
  }

  void ReadCell(const Cell& cell) {
    const std::string_view text =
        KeyText(cell.entry, cell.text_at, std::size_t{cell.category_size} + cell.key_size);
    const auto kind = static_cast<Kind>(cell.kind);
    if (kind > Kind::kSampled) Fail(&cell, "a key has an unknown kind");
    const auto [found, added] = keys_.try_emplace(cell.entry.id);
    Record& record = found->second;
    if (added) {
      const auto module = modules_.find(cell.module);
      if (module == modules_.end()) Fail(&cell, "a key has an unknown module");
      record = {text.substr(0, cell.category_size), text.substr(cell.category_size), 0, kind,
                module->second};
      if (kind != Kind::kEvent) SumsOf(record, cell.entry);
    }
    if (kind == Kind::kEvent) AddTo(record.count, SinceReset(cell.count, cell.baseline));
  }

  void ReadOctave(const Octave& octave) {
    Record* record = RecordOf(octave.entry);
    if (record == nullptr || !IsCurrent(octave.epoch)) return;
    MeasureSums& sums = SumsOf(*record, octave.entry);
    if (octave.shift > 56 || (octave.first != 64 && (octave.first != 0 || octave.shift != 0))) {
      Fail(&octave, "a page of buckets has a wrong octave");
    }
    // The counts of values above the octave's edge, if it has one, are one index further on.
    const std::int64_t edge = octave.negative == 0 ? model::kSplitEdges[octave.shift] : INT64_MAX;
    for (std::int64_t i = 0; i <= 64; ++i) {
      const std::uint64_t count = Load(octave.counts[i]);
      if (count == 0) continue;
      const bool above = i > (edge >> octave.shift & 63);
      if (above && edge == INT64_MAX) Fail(&octave, "a page has a bucket too many");
      const std::int64_t low = (octave.first + i - (above ? 1 : 0)) << octave.shift;
      sums.AddBucket(octave.negative != 0 ? ~low : above ? std::max(low, edge + 1) : low, count);
    }
  }

  void ReadFigures(const Entry& entry) {
    if (entry.type == kCounters) return ReadCounters(As<Counters>(entry));
    if (entry.type == kNode) return ReadNode(As<Node>(entry));
    if (entry.type < kExcess || entry.type > kSampler) Fail(&entry, "a record has an unknown type");
    Record* record = RecordOf(entry);
    if (record == nullptr) return;
    if (entry.type == kExcess) {
      const auto& excess = As<Excess>(entry);
      if (IsCurrent(excess.epoch)) AddTo(record->count, Load(excess.count));
      return;
    }

    const auto& values = As<Values>(entry);
    MeasureSums& sums = SumsOf(*record, entry);
    const bool current = IsCurrent(values.epoch);
    if (current) sums.AddValues(values);
    const std::uint64_t calls = SinceReset(values.calls);
    std::uint64_t recursive = 0;
    if (entry.type == kTimer) {
      recursive = SinceReset(As<Timer>(entry).recursive);
      if (current) sums.measures.cycles += Load(As<Timer>(entry).cycles);
    } else if (entry.type == kSampler) {
      recursive = SinceReset(As<Sampler>(entry).recursive);
      sums.AddEstimate(As<Sampler>(entry), static_cast<double>(calls));
    }
    AddTo(sums.measures.recursive, recursive);
    AddTo(record->count, recursive);
    AddTo(record->count, calls);
  }

  void ReadCounters(const Counters& counters) {
    if (counters.size > (counters.entry.size() - sizeof counters) / 16) {
      Fail(&counters, "counters overrun their record");
    }
    const auto* counts = reinterpret_cast<const std::uint64_t*>(&counters + 1);
    for (std::uint32_t i = 0; i < counters.size; ++i) {
      if (const auto named = counted_.find(i); named != counted_.end()) {
        AddTo(named->second.count, SinceReset(counts[i], counts[counters.size + i]));
      }
    }
  }

  void ReadNode(const Node& node) {
    std::size_t index = CallNode::kNoParent;
    if (node.parent != 0) {
      const auto parent = tree_indexes_.find(node.parent);
      if (parent == tree_indexes_.end()) Fail(&node, "a call node has an unknown parent");
      index = parent->second;
    }
    if (Record* timer = RecordOf(node.entry)) {
      const std::uint64_t self_ns = SinceReset(node.self_ns);
      SumsOf(*timer, node.entry).measures.self_ns += self_ns;
      tree_.push_back(
          {index, timer->category, timer->key, timer->module, SinceReset(node.calls), self_ns});
      index = tree_.size() - 1;
    }
    tree_indexes_[node.id] = index;
  }

  Origin ReadOrigin(bool overflowed) const {
    if (header_.command_size > sizeof header_.command) Fail(&header_, "the command is too long");
    const std::string_view host(header_.host, sizeof header_.host);
    Process process{std::string(host.substr(0, host.find('\0')))};
    for (std::string_view rest(header_.command, header_.command_size); !rest.empty();) {
      const std::string& word = process.command.emplace_back(rest.substr(0, rest.find('\0')));
      rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    }
    const std::uint64_t started = Load(header_.started_ns);
    process.wall_ns = std::max(Load(header_.seen_ns), started) - started;

    const double slowest = Load(header_.slowest_clock);
    const double fastest = slowest == 0 ? 0 : Load(header_.fastest_clock);
    if (!(slowest >= 0 && slowest <= 1e13 && fastest >= 0 && fastest <= 1e13)) {
      Fail(&header_.slowest_clock, "the clock has no sensible rate");
    }
    return {.processes = {process},
            .notices = Notices(overflowed),
            .slowest_clock = std::min(slowest, fastest),
            .fastest_clock = fastest,
            .counts_missing = (Load(header_.flags) & (kEventsDropped | kFileIncomplete)) != 0};
  }

  std::vector<std::string> Notices(bool overflowed) const {
    const std::uint32_t flags = Load(header_.flags);
    std::vector<std::string> notices;
    const auto add_limit = [&](std::string_view what, std::string_view outcome) {
      notices.push_back(
          fmt::format("The limit of {} {} was met, so further {}. PERFTRACK_MAX_KEYS raises it.",
                      header_.max_keys, what, outcome));
    };
    if ((flags & kKeyLimitMet) != 0 && overflowed) add_limit("keys", "keys are counted as (other)");
    if ((flags & kNodeLimitMet) != 0) add_limit("call paths", "ones start at the root");
    if ((flags & kEventsDropped) != 0) {
      notices.emplace_back("Some events are missing: a process had no memory to count them in.");
    }
    if ((flags & kFileIncomplete) != 0) {
      notices.emplace_back(
          "Some counts are missing: a live file could not grow, so its process kept later keys in "
          "memory.");
    }
    return notices;
  }

  bool IsCurrent(const std::uint32_t& epoch) const { return Load(epoch) == epoch_; }

  // Null if another thread wrote the key just after its block was measured.
  Record* RecordOf(const Entry& entry) {
    const auto found = keys_.find(entry.id);
    return found == keys_.end() ? nullptr : &found->second;
  }

  MeasureSums& SumsOf(Record& record, const Entry& entry) {
    if (record.kind == Kind::kEvent) Fail(&entry, "an event has measures");
    return measured_[&record];
  }

  template <class T>
  const T& As(const Entry& entry) const {
    if (entry.size() < sizeof(T)) Fail(&entry, "a record is too short");
    return reinterpret_cast<const T&>(entry);
  }

  template <class Named>
  std::string_view NameOf(const Named& named) const {
    if (named.name_size > named.entry.size() - sizeof named) {
      Fail(&named, "a name overruns its record");
    }
    return {reinterpret_cast<const char*>(&named + 1), named.name_size};
  }

  std::string_view KeyText(const Entry& entry, std::size_t offset, std::size_t size) const {
    if (offset + size > entry.size()) Fail(&entry, "a key overruns its record");
    return {reinterpret_cast<const char*>(&entry) + offset, size};
  }

  [[noreturn]] void Fail(const void* address, std::string_view cause) const {
    throw Error(fmt::format("corrupt live file at byte {}: {}",
                            static_cast<const char*>(address) - bytes_.data(), cause));
  }

  const std::string_view bytes_;
  const Header& header_;
  const std::uint32_t epoch_;
  std::unordered_map<std::uint32_t, std::string_view> modules_;
  std::unordered_map<std::uint32_t, Record> keys_;     // By id.
  std::unordered_map<std::uint32_t, Record> counted_;  // By index into Counters.
  std::unordered_map<Record*, MeasureSums> measured_;
  std::vector<const Octave*> octaves_;
  std::vector<const Entry*> figures_;
  std::vector<CallNode> tree_;
  std::unordered_map<std::uint32_t, std::size_t> tree_indexes_;  // By the id of the node.
  CostModel costs_;
};

}  // namespace
}  // namespace live_v1

Snapshot ReadLiveVersion1(std::string_view bytes) {
  const auto require = [&](std::uint64_t size) {
    if (bytes.size() >= size) return;
    throw Error(fmt::format("the live file is cut short at byte {} of {}", bytes.size(), size));
  };
  require(sizeof(live_v1::Header));
  if (!bytes.starts_with(live_v1::kMagic)) throw Error("not a live file, or one that was edited");
  require(live_v1::Load(reinterpret_cast<const live_v1::Header*>(bytes.data())->size));

  // A reset during the reading would leave a mix of what came before and after it.
  for (int attempt = 1;; ++attempt) {
    live_v1::Reader reader(bytes);
    const Snapshot snapshot = reader.Read();
    if (!reader.MetReset() || attempt == 10) return snapshot;
  }
}

}  // namespace perftrack::importing
