#include "perftrack/store/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "perftrack/model/key_text.hpp"
#include "perftrack/store/reading.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack::store {
namespace {

using model::AddTo;

// Gives each function its bare name as a key, unless two files have a function of that name.
void NameFunctions(std::span<Record* const> functions, model::TextPool& pool) {
  std::map<std::string_view, std::map<std::string_view, std::vector<Record*>>> files_by_name;
  for (Record* function : functions) {
    const std::size_t end = std::min(function->key.find('\0'), function->key.size());
    const std::string_view file = function->key.substr(std::min(end + 1, function->key.size()));
    files_by_name[function->key.substr(0, end)][file].push_back(function);
  }
  for (const auto& [name, files] : files_by_name) {
    std::map<std::string_view, int> uses;
    for (const auto& [file, in_file] : files) ++uses[text::BaseName(file)];
    for (const auto& [file, in_file] : files) {
      const std::string_view key =
          files.size() == 1 ? name
                            : pool.Copy(fmt::format(
                                  "{} in {}", name,
                                  uses[text::BaseName(file)] == 1 ? text::BaseName(file) : file));
      for (Record* record : in_file) record->key = key;
    }
  }
}

class Reader : Reading {
 public:
  Reader(const View& of, const ReadOptions& how) : Reading{of, how} {}

  std::shared_ptr<detail::SnapshotData> Read() {
    view.ForEach([this](const Item& item) { ReadItem(item); });
    NameFunctions(functions_, *text);
    for (const auto& [record, context] : contexts_) {
      record->context = parts.ContextOf(context, Named(static_cast<std::uint32_t>(context)));
    }
    for (const Cell* cell : split_events_) AddTo(RecordOf(cell->item)->count, Take(cell->events));
    for (const Slots* array : arrays_) ReadSlots(*array);
    for (const Excess* excess : excesses_) ReadExcess(*excess);
    ReadValues(*this);
    model::CallTreeBuilder tree;
    const std::uint64_t end_ns = ReadScopes(*this, tree);
    for (auto& [record, figures] : key_figures) Finish(*record, figures);
    for (const auto& [record, change] : rounded_off_) NoteRounding(*record, change);

    auto data = std::make_shared<detail::SnapshotData>();
    for (auto* keys : {&others_, &late_, &built_in_}) AddThreadsOf(*keys);
    const bool has_other =
        std::any_of(others_.begin(), others_.end(), [](auto* r) { return r->count != 0; });
    // Once a reset has passed all that "(other)" had, a late key lacks nothing.
    for (Record* record : late_) record->lower_bound = has_other;
    data->origin = ReadOrigin(*this, end_ns, has_other, choice_);
    if (options.discard) return data;
    for (const Record* record : built_in_) {
      if (record->count == 0) continue;
      data->built_in_events.emplace_back(*record).key = text->Share(record->key);
    }
    for (const Process& process : data->origin.processes) {
      data->most_cpu_ns = (process.wall_ns + 1) * std::max<std::uint64_t>(threads_, 1);
    }
    data->call_tree = tree.Build();
    data->records = model::Assemble(records, *text);
    data->text = text;
    model::ApplyCosts(*data, costs_);
    return data;
  }

 private:
  // Names and the counts beside them. The other items refer to names, and wait.
  void ReadItem(const Item& item) {
    switch (item.type) {
      case Type::kModule:
        modules_[item.id] = text->Share(NameOf(view.As<Fact>(item)).key);
        return;
      case Type::kCost: {
        const Fact& cost = view.As<Fact>(item);
        costs_.Set(NameOf(cost).key, std::chrono::duration<double, std::femto>(Load(cost.number)));
        return;
      }
      case Type::kChoice:
        choice_ = NameOf(view.As<Fact>(item)).key;
        return;
      case Type::kSlotName:
        slots[item.id] = NewRecord(NameOf(view.As<Fact>(item)));
        return;
      case Type::kSlots:
        return arrays_.push_back(&view.As<Slots>(item));
      case Type::kCell: {
        const Cell& cell = view.As<Cell>(item);
        Record*& record = Named(item.id);
        if (record == nullptr) record = NewRecord(NameOf(cell));
        if (cell.name.late != 0) late_.push_back(record);
        if (record->kind != Kind::kEvent) return;
        if (parts.splits().Has(Split::kThread)) return split_events_.push_back(&cell);
        return AddTo(record->count, Take(cell.events));
      }
      case Type::kExcess:
        return excesses_.push_back(&view.As<Excess>(item));
      default:
        if (parts.Read(item)) return;
        if (item.type < Type::kModule || item.type > Type::kFrame)
          view.Fail(&item, "an item has an unknown type");
        measured.push_back(&item);
        threads_ += item.type == Type::kThread ? 1 : 0;
    }
  }

  Record* NewRecord(const Name& name) {
    // Neighbours mostly share their module and category.
    if (name.label.module != module_id_) {
      module_id_ = name.label.module;
      // A module's name may be in a later block than its first key, or be newer than the view.
      if (!modules_.contains(module_id_))
        view.ForEach([this](const Item& later) {
          if (later.type == Type::kModule) ReadItem(later);
        });
      module_ = modules_.try_emplace(module_id_, text->Share(model::kOtherKey)).first->second;
    }
    if (!model::SameText(category_, name.category)) category_ = text->Share(name.category);
    Record* record = &records.emplace_back(
        Record{category_, name.key, 0, static_cast<Kind>(name.label.kind), module_});
    if (record->kind != Kind::kEvent) key_figures[record];
    if (!parts.splits().empty()) contexts_.emplace_back(record, name.context);
    if (name.label.function) functions_.push_back(record);
    if (name.label.built_in && record->kind == Kind::kEvent) built_in_.push_back(record);
    if (name.key == model::kOtherKey) others_.push_back(record);
    return record;
  }

  void AddThreadsOf(std::vector<Record*>& keys) const {
    for (std::size_t i = keys.size(); i-- > 0;) {
      for (auto part = in_threads.lower_bound({keys[i], 0});
           part != in_threads.end() && part->first.first == keys[i]; ++part) {
        keys.push_back(part->second);
      }
    }
  }

  void ReadSlots(const Slots& array) {
    const std::uint64_t* words = WordsAfter(array);
    for (std::uint64_t i = 0; i < array.capacity; ++i) {
      const std::uint64_t word = Load(words[i]);
      // A slot with no name holds a target, or counts a category that was not chosen.
      const auto named = word != 0 ? slots.find(i) : slots.end();
      if (named != slots.end())
        AddTo(PartFor(named->second, array.item)->count, Take(word, words[array.capacity + i]));
    }
  }

  void ReadExcess(const Excess& excess) {
    Record* record = RecordOf(excess.item);
    if (record == nullptr) return;
    const Int128 events = (Int128{Take(excess.high)} << 32) + Take(excess.low);
    AddTo(record->count, static_cast<std::uint64_t>(std::min<Int128>(events, UINT64_MAX)));
    const double rounded_off = Load(excess.rounded_off);
    rounded_off_[record] += rounded_off - Load(excess.rounded_off_baseline);
    if (options.reset) Store(excess.rounded_off_baseline, rounded_off);
  }

  static void Finish(Record& record, KeyFigures& figures) {
    Measures& measures = figures.measures;
    measures.values = FinishValues(figures);
    if (record.kind == Kind::kValue) record.count = measures.values.count();
    if (record.kind == Kind::kTimer) measures.open_ns = figures.total_ns - measures.values.sum();
    record.measures = std::make_shared<Measures>(std::move(measures));
  }

  void NoteRounding(const Record& record, double lost) {
    constexpr std::size_t kMostNamed = 10;
    const double kept = record.measures ? static_cast<double>(record.measures->values.sum())
                                        : static_cast<double>(record.count);
    if (!(std::abs(lost) > 0.01 * std::abs(kept + lost)) || ++roundings_ > kMostNamed + 1) return;
    notices.push_back(roundings_ > kMostNamed
                          ? "Rounding changed the sums of further keys too."
                          : fmt::format("Rounding to whole numbers changed the sum of {}: {} from "
                                        "{:.6g} to {:.0f}. Record it in a smaller unit.",
                                        record.category, record.key, kept + lost, kept));
  }

  std::unordered_map<std::uint32_t, std::string_view> modules_;
  std::uint64_t threads_ = 0;
  std::uint32_t module_id_ = UINT32_MAX;
  std::string_view module_;
  std::string_view category_ = text->Share("");
  std::string_view choice_;
  std::vector<std::pair<Record*, std::uint64_t>> contexts_;
  std::vector<const Cell*> split_events_;  // They wait for the names of their threads.
  std::vector<const Slots*> arrays_;
  std::vector<const Excess*> excesses_;
  std::vector<Record*> functions_;
  std::vector<Record*> late_;
  std::vector<Record*> built_in_;
  std::vector<Record*> others_;
  std::map<const Record*, double> rounded_off_;
  std::size_t roundings_ = 0;
  CostModel costs_;
};

}  // namespace

std::shared_ptr<detail::SnapshotData> Read(const View& view, const ReadOptions& options) {
  return Reader(view, options).Read();
}

}  // namespace perftrack::store
