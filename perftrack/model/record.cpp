#include <algorithm>
#include <array>
#include <perftrack/record.hpp>
#include <utility>

#include "perftrack/model/arithmetic.hpp"
#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/model/totals.hpp"

namespace perftrack {

std::string_view KindName(Kind kind) {
  constexpr std::array kNames{"event", "value", "timer", "sampled"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string_view CostSourceName(CostSource source) {
  constexpr std::array kNames{"measured", "set", "dlr", "file", "same-host", "reader", "in-place"};
  return kNames.at(static_cast<std::size_t>(source));
}

double Record::Seconds() const {
  if (kind == Kind::kEvent) return cost_fs == 0 ? 0 : static_cast<double>(cost_fs) / 1e15;
  if (kind == Kind::kValue || !measures) return 0;
  return static_cast<double>(model::TotalNanoseconds(*this)) / 1e9;
}

bool Record::operator==(const Record& other) const {
  return model::Identity(*this) == model::Identity(other) && count == other.count &&
         cost_fs == other.cost_fs && lower_bound == other.lower_bound &&
         (measures && other.measures ? *measures == *other.measures : measures == other.measures);
}

namespace model {
namespace {

// Keeps `sorted` in order of `identity`, and has `add` combine an item with its equal.
template <class Item, class Identify, class Add>
void AddSorted(std::vector<Item>& sorted, const std::vector<Item>& items, Identify identity,
               Add add) {
  const auto before = [&](const Item& a, const Item& b) { return identity(a) < identity(b); };
  const auto known = static_cast<std::ptrdiff_t>(sorted.size());
  sorted.insert(sorted.end(), items.begin(), items.end());
  std::sort(sorted.begin() + known, sorted.end(), before);
  std::inplace_merge(sorted.begin(), sorted.begin() + known, sorted.end(), before);
  std::size_t kept = 0;
  for (Item& item : sorted) {
    if (kept != 0 && !before(sorted[kept - 1], item)) {
      add(sorted[kept - 1], item);
    } else if (&sorted[kept++] != &item) {
      sorted[kept - 1] = std::move(item);
    }
  }
  sorted.resize(kept);
}

}  // namespace

void AddTo(Record& sum, const Record& addend) {
  AddTo(sum.count, addend.count);
  sum.cost_fs = std::min(sum.cost_fs + addend.cost_fs, kHighestCost);
  sum.lower_bound |= addend.lower_bound;
  if (!addend.measures || sum.kind == Kind::kEvent) return;
  auto measures = std::make_shared<Measures>(*addend.measures);
  if (sum.measures) {
    measures->values.Add(sum.measures->values);
    for (const auto field : {&Measures::recursive, &Measures::open, &Measures::unknown_nesting,
                             &Measures::not_additive}) {
      AddTo((*measures).*field, (*sum.measures).*field);
    }
    for (const auto field : {&Measures::cycles, &Measures::self_ns, &Measures::estimate_ns,
                             &Measures::variance, &Measures::open_ns}) {
      AddTo((*measures).*field, (*sum.measures).*field);
    }
  }
  sum.measures = std::move(measures);
}

void AddTo(Origin& sum, const Origin& addend) {
  AddSorted(
      sum.processes, addend.processes,
      [](const Process& process) { return std::tie(process.command, process.host); },
      [](Process& a, const Process& b) {
        AddTo(a.runs, b.runs);
        AddTo(a.wall_ns, b.wall_ns);
        AddTo(a.resets, b.resets);
        a.endings.insert(a.endings.end(), b.endings.begin(), b.endings.end());
      });
  if (!addend.processes.empty()) {
    for (Process& process : sum.processes) {
      AddSorted(
          process.endings, std::exchange(process.endings, {}),
          [](const Ending& ending) { return std::tie(ending.signal, ending.status); },
          [](Ending& a, const Ending& b) { AddTo(a.runs, b.runs); });
    }
  }
  AddSorted(
      sum.prices, addend.prices,
      [](const Price& price) { return std::tie(price.category, price.source, price.host); },
      [](Price& a, const Price& b) {
        a.lowest_fs = std::min(a.lowest_fs, b.lowest_fs);
        a.highest_fs = std::max(a.highest_fs, b.highest_fs);
      });
  AddSorted(
      sum.notices, addend.notices, [](const std::string& notice) { return std::tie(notice); },
      [](std::string&, const std::string&) {});
  if (sum.slowest_clock == 0 || addend.slowest_clock != 0) {
    sum.slowest_clock = sum.slowest_clock == 0 ? addend.slowest_clock
                                               : std::min(sum.slowest_clock, addend.slowest_clock);
  }
  sum.fastest_clock = std::max(sum.fastest_clock, addend.fastest_clock);
  sum.timer_cost_ns = std::max(sum.timer_cost_ns, addend.timer_cost_ns);
  sum.could_record |= addend.could_record;
  sum.counts_missing |= addend.counts_missing;
}

}  // namespace model
}  // namespace perftrack
