#include "perftrack/store/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/assemble.hpp"
#include "perftrack/model/call_tree.hpp"
#include "perftrack/model/key_text.hpp"
#include "perftrack/os/memory.hpp"
#include "perftrack/store/measures.hpp"

namespace perftrack::store {
namespace {

using model::AddTo;
using model::kOtherKey;

class Reader {
 public:
  Reader(const View& view, Span span)
      : view_(view), span_(span), epoch_(Load(view.header().epoch, kAcquire)) {}

  std::shared_ptr<detail::SnapshotData> Read() {
    view_.ForEach([this](Type type, const perftrack_record& record) { ReadFirst(type, record); });
    for (const Counters* counters : counters_) ReadCounters(*counters);
    for (const perftrack_page* page : pages_) ReadPage(*page);
    for (const perftrack_record* record : later_)
      ReadLater(static_cast<Type>(record->type), *record);
    for (auto& [record, reader] : measured_) {
      record->measures = std::make_shared<Measures>(reader.Finish(record->kind));
      // Values count by their buckets, so that the two agree while a writer is at work.
      if (record->kind == Kind::kValue && span_ == Span::kSinceReset) {
        record->count = record->measures->values.count();
      }
      // A call that a reset met halfway may have left its time and not its count.
      std::uint64_t seen = record->measures->values.count();
      AddTo(seen, record->measures->recursive);
      record->count = std::max(record->count, seen);
      overflowed_ |= record->count != 0 && record->key == kOtherKey;
    }
    auto data = std::make_shared<detail::SnapshotData>();
    data->call_tree = tree_.Build();
    data->records = model::Assemble(records_, *text_);
    data->text = text_;
    data->origin = ReadOrigin();
    model::ApplyCosts(*data, costs_);
    return data;
  }

 private:
  // Keys, modules and costs. The other records refer to keys, and wait.
  void ReadFirst(Type type, const perftrack_record& record) {
    switch (type) {
      case Type::kPrivate:
        return;
      case Type::kModule:
        modules_[record.key] = text_->Share(NameOf(view_.As<Module>(record)));
        return;
      case Type::kCell:
        return ReadCell(view_.As<perftrack_cell>(record));
      case Type::kCost: {
        const Cost& cost = view_.As<Cost>(record);
        costs_.Set(NameOf(cost),
                   std::chrono::duration<double, std::femto>(Load(cost.femtoseconds)));
        return;
      }
      case Type::kPlace:
        return ReadPlace(view_.As<Place>(record));
      case Type::kCounters:
        return counters_.push_back(&view_.As<Counters>(record));
      case Type::kPage:
        return pages_.push_back(&view_.As<perftrack_page>(record));
      default:
        later_.push_back(&record);
    }
  }

  void ReadLater(Type type, const perftrack_record& header) {
    if (type < Type::kExcess || type > Type::kNode)
      view_.Fail(&header, "a record has an unknown type");
    Record* record = Find(header.key);
    if (type == Type::kNode) return ReadNode(view_.As<Node>(header), record);
    if (record == nullptr) return;
    if (type == Type::kExcess) {
      const Excess& excess = view_.As<Excess>(header);
      if (span_ == Span::kLifetime) AddTo(record->count, Load(excess.lifetime));
      if (IsCurrent(excess.epoch)) AddTo(record->count, Load(excess.count));
      return;
    }

    const auto& values = view_.As<perftrack_values>(header);
    MeasuresReader& reader = MeasuresOf(*record, header);
    const bool current = IsCurrent(values.epoch);
    if (current) reader.AddValues(values);
    const std::uint64_t calls = Count(values.calls);
    std::uint64_t recursive = 0;
    if (type == Type::kTimer) {
      const Timer& timer = view_.As<Timer>(header);
      recursive = Count(timer.recursive);
      if (current) reader.measures().cycles += Load(timer.cycles);
    } else if (type == Type::kSampler) {
      const Sampler& sampler = view_.As<Sampler>(header);
      recursive = Count(sampler.recursive);
      // Until its next timed call, a scope is priced by those from before the reset.
      reader.AddEstimate(sampler, calls);
    }
    AddTo(reader.measures().recursive, recursive);
    AddTo(record->count, recursive);
    AddTo(record->count, calls);
  }

  void ReadCell(const perftrack_cell& cell) {
    if (KindOf(cell) > PERFTRACK_SAMPLED_) view_.Fail(&cell, "a key has an unknown kind");
    Record*& record = ById(cell.record.key);
    if (record == nullptr) {
      if (ModuleOf(cell) != module_id_) {
        const auto found = modules_.find(module_id_ = ModuleOf(cell));
        if (found == modules_.end()) view_.Fail(&cell, "a key has an unknown module");
        module_ = found->second;
      }
      if (!model::SameText(category_, CategoryOf(cell))) category_ = text_->Share(CategoryOf(cell));
      record = &records_.emplace_back(
          Record{category_, KeyOf(cell), 0, static_cast<Kind>(KindOf(cell)), module_});
      if (record->kind != Kind::kEvent) MeasuresOf(*record, cell.record);
    }
    if (KindOf(cell) != PERFTRACK_EVENT_) return;
    const std::uint64_t count = Count(cell.count, cell.by_kind.baseline);
    AddTo(record->count, count);
    overflowed_ |= count != 0 && record->key == kOtherKey;
  }

  void ReadPlace(const Place& place) {
    const char* module = reinterpret_cast<const char*>(&place + 1);
    const char* category = module + place.module_size;
    places_[place.record.key] =
        &records_.emplace_back(Record{text_->Share({category, place.category_size}),
                                      {category + place.category_size, place.key_size},
                                      0,
                                      Kind::kEvent,
                                      text_->Share({module, place.module_size})});
  }

  void ReadCounters(const Counters& counters) {
    const std::uint64_t* counts = CountsOf(counters);
    for (std::uint32_t i = 0; i < counters.size; ++i) {
      const std::uint64_t count = Count(counts[i], counts[counters.size + i]);
      if (count == 0) continue;
      // A place has no key if its site first ran after the view was taken.
      if (const auto place = places_.find(i); place != places_.end())
        AddTo(place->second->count, count);
    }
  }

  void ReadPage(const perftrack_page& page) {
    Record* record = Find(page.record.key);
    if (record != nullptr && IsCurrent(page.epoch))
      MeasuresOf(*record, page.record).AddPage(view_, page);
  }

  void ReadNode(const Node& node, Record* timer) {
    std::size_t place = CallNode::kNoParent;
    if (node.parent != 0) {
      const auto parent = nodes_.find(node.parent);
      if (parent == nodes_.end()) view_.Fail(&node, "a call node has an unknown parent");
      place = parent->second;
    }
    if (timer != nullptr) {
      const std::uint64_t self_ns = Count(node.self_ns);
      MeasuresOf(*timer, node.record).measures().self_ns += self_ns;
      place =
          tree_.Add({place, timer->category, timer->key, timer->module, Count(node.calls), self_ns},
                    text_.get());
    }
    nodes_[node.id] = place;
  }

  Origin ReadOrigin() const {
    const Header& header = view_.header();
    if (header.command_size > sizeof header.command) view_.Fail(&header, "the command is too long");
    Process process{std::string(header.host, std::find(header.host, std::end(header.host), '\0'))};
    for (std::string_view rest(header.command, header.command_size); !rest.empty();) {
      const std::string& word = process.command.emplace_back(rest.substr(0, rest.find('\0')));
      rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    }
    const std::uint64_t started = Load(header.started_ns);
    process.wall_ns = std::max(Load(header.seen_ns), started) - started;

    Origin origin{.processes = {process}, .notices = Notices(header)};
    origin.slowest_clock = Load(header.slowest_clock, kAcquire);
    origin.fastest_clock = origin.slowest_clock == 0 ? 0 : Load(header.fastest_clock);
    if (!(origin.slowest_clock >= 0 && origin.slowest_clock <= 1e13 && origin.fastest_clock >= 0 &&
          origin.fastest_clock <= 1e13)) {
      view_.Fail(&header.slowest_clock, "the clock has no sensible rate");
    }
    origin.slowest_clock = std::min(origin.slowest_clock, origin.fastest_clock);
    return origin;
  }

  std::vector<std::string> Notices(const Header& header) const {
    const std::uint32_t flags = Load(header.flags);
    std::vector<std::string> notices;
    if ((flags & kEventsDropped) != 0) {
      notices.emplace_back("Some events are missing: a process had no memory to count them in.");
    }
    if ((flags & kKeyLimitMet) != 0 && overflowed_) {
      notices.push_back(
          fmt::format("The limit of {} keys was met, so further keys are counted as {}. "
                      "PERFTRACK_MAX_KEYS raises it.",
                      header.max_keys, kOtherKey));
    }
    if ((flags & kNodeLimitMet) != 0) {
      notices.push_back(
          fmt::format("The limit of {} call paths was met, so further ones start at the "
                      "root. PERFTRACK_MAX_KEYS raises it.",
                      header.max_keys));
    }
    return notices;
  }

  bool IsCurrent(const std::uint32_t& epoch) const {
    return span_ == Span::kSinceReset && Load(epoch, kAcquire) == epoch_;
  }

  std::uint64_t Count(const std::uint64_t& count, const std::uint64_t& baseline) const {
    const std::uint64_t before = span_ == Span::kLifetime ? 0 : Load(baseline, kAcquire);
    return std::max(Load(count), before) - before;
  }
  std::uint64_t Count(const perftrack_counter& counter) const {
    return Count(counter.count, counter.baseline);
  }

  // Ids are dense in a sound file, but a damaged one must not cost memory.
  Record*& ById(std::uint32_t id) {
    if (id >= view_.bytes() / sizeof(perftrack_cell)) return sparse_[id];
    if (id >= dense_.size()) dense_.resize(std::max<std::size_t>(id + 1, dense_.size() * 2));
    return dense_[id];
  }

  // Null if another shard wrote the key just after the view was taken.
  Record* Find(std::uint32_t id) { return ById(id); }

  MeasuresReader& MeasuresOf(Record& record, const perftrack_record& place) {
    if (record.kind == Kind::kEvent) view_.Fail(&place, "an event has measures");
    return measured_[&record];
  }

  const View& view_;
  const Span span_;
  const std::uint32_t epoch_;
  std::shared_ptr<model::TextPool> text_ = std::make_shared<model::TextPool>();
  std::unordered_map<std::uint32_t, std::string_view> modules_;
  std::uint32_t module_id_ = UINT32_MAX;
  std::string_view module_;
  std::string_view category_ = text_->Share("");
  // Records take about twice the room of their cells. One block for all can have huge pages.
  std::pmr::monotonic_buffer_resource record_memory_{
      std::min<std::size_t>(2 * view_.bytes(), 256 << 20), os::DenseHeap()};
  model::RecordList records_{&record_memory_};
  std::vector<Record*> dense_;
  std::unordered_map<std::uint32_t, Record*> sparse_;
  std::unordered_map<Record*, MeasuresReader> measured_;
  std::vector<const perftrack_record*> later_;
  std::vector<const perftrack_page*> pages_;
  std::vector<const Counters*> counters_;
  std::unordered_map<std::uint32_t, Record*> places_;
  std::unordered_map<std::uint32_t, std::size_t> nodes_;
  model::CallTreeBuilder tree_;
  CostModel costs_;
  bool overflowed_ = false;
};

void MoveBaseline(const std::uint64_t& count, const std::uint64_t& baseline) {
  // Pages that were never written to stay that way.
  const std::uint64_t now = Load(count);
  if (now != 0) Store(const_cast<std::uint64_t&>(baseline), now, std::memory_order_release);
}

}  // namespace

std::shared_ptr<detail::SnapshotData> Read(const View& view, Span span) {
  return Reader(view, span).Read();
}

void MoveBaselines(const View& view) {
  const auto move = [](const perftrack_counter& c) { MoveBaseline(c.count, c.baseline); };
  view.ForEach([&](Type type, const perftrack_record& record) {
    if (type == Type::kCell) {
      const auto& cell = view.As<perftrack_cell>(record);
      if (KindOf(cell) == PERFTRACK_EVENT_) MoveBaseline(cell.count, cell.by_kind.baseline);
    } else if (type == Type::kCounters) {
      const auto& counters = view.As<Counters>(record);
      const std::uint64_t* counts = CountsOf(counters);
      for (std::size_t i = 0; i < counters.size; ++i)
        MoveBaseline(counts[i], counts[counters.size + i]);
    } else if (type == Type::kNode) {
      move(view.As<Node>(record).calls);
      move(view.As<Node>(record).self_ns);
    } else if (type == Type::kTimer || type == Type::kSampler) {
      move(view.As<perftrack_values>(record).calls);
      move(type == Type::kTimer ? view.As<Timer>(record).recursive
                                : view.As<Sampler>(record).recursive);
    }
  });
}

}  // namespace perftrack::store
