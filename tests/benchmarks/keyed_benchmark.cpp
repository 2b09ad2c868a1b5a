// Keys that are known only at run time.
#include <fmt/compile.h>
#include <oneapi/tbb/concurrent_hash_map.h>
#include <oneapi/tbb/concurrent_unordered_map.h>

#include <cstring>

#include "tests/benchmarks/harness.hpp"
#include "tests/benchmarks/other_units.h"

#ifdef HAVE_ABSL
#include <absl/container/flat_hash_map.h>
#endif

namespace perftrack::bench {

// With a number of two digits, its name is 50 bytes long as std::type_info has it.
template <int>
struct VisitorOfExpressionTree {};

namespace {

template <class Map>
std::uint64_t Sum(const Map& map) {
  std::uint64_t total = 0;
  for (const auto& entry : map) total += entry.second;
  return total;
}

template <class Map>
Tally TotalIn(const std::shared_ptr<Map>& map) {
  return [map] { return Sum(*map); };
}

// Each thread gets its event from `make_event`, and has met every key before timing starts.
template <class MakeEvent>
void AddWarm(const std::string& name, const LazyKeys& keys, MakeEvent make_event,
             const Tally& tally, int threads) {
  const auto batch = [=](std::size_t first) {
    const auto event = make_event();
    thread_local std::string warmed_for;
    if (first == 0 && std::exchange(warmed_for, name) != name) {
      std::for_each(keys().all().begin(), keys().all().end(), event);
    }
    DoKeys(keys(), first, event);
  };
  Add(name, batch, tally, threads);
}

LazyKeys AddStrings(const std::string& group, const KeyShape& shape, int threads = 1) {
  LazyKeys keys = Lazily(shape);
  AddWarm(
      group + "/perftrack", keys,
      [] { return [](const std::string& key) { PERFTRACK_NOTE_EVENT("bench", key); }; },
      TotalOf("bench"), threads);
#ifdef HAVE_ABSL
  // One for each thread, and no two in a cache line.
  struct alignas(128) Private {
    absl::flat_hash_map<std::string, std::uint64_t> map;
  };
  const auto all = std::make_shared<std::vector<Private>>(threads);
  const auto make_event = [all] {
    return [&map = (*all)[ThreadIndex()].map](const std::string& key) { ++map[key]; };
  };
  const auto tally = [all] {
    std::uint64_t total = 0;
    for (const Private& one : *all) total += Sum(one.map);
    return total;
  };
  AddWarm(group + "/absl", keys, make_event, tally, threads);
#endif
  return keys;
}

void AddFourPieces() {
  // The second name is the next draw, as a conversion has a type on each side.
  const auto pairs = [keys = Lazily({64, 4, 20})](auto event) -> Batch {
    return [=](std::size_t first) {
      const std::string* const* draws = keys().From(first);
      for (std::size_t i = 0; i < kBatch; ++i) event(*draws[i], *draws[(i + 1) % kBatch]);
    };
  };
  using Text = const std::string&;
  Add("pieces/perftrack", pairs([](Text from, Text to) {
        PERFTRACK_NOTE_EVENT("bench", "convert ", from, " to ", to);
      }),
      TotalOf("bench"));
  const auto map =
      std::make_shared<tbb::concurrent_unordered_map<std::string, std::atomic<std::uint64_t>>>();
  Add("pieces/tbb", pairs([map](Text from, Text to) {
        ++(*map)[fmt::format(FMT_COMPILE("convert {} to {}"), from, to)];
      }),
      TotalIn(map));
}

void AddIntegers() {
  const LazyKeys keys = Lazily({4096});
  const auto number = [](const std::string& key) {
    return reinterpret_cast<std::uintptr_t>(&key) / 32;
  };
  Add("integers/perftrack",
      EachKey(keys, [=](const std::string& key) { PERFTRACK_NOTE_EVENT("bench", number(key)); }),
      TotalOf("bench"));
#ifdef HAVE_ABSL
  const auto map = std::make_shared<absl::flat_hash_map<std::uint64_t, std::uint64_t>>();
  Add("integers/absl",
      EachKey(keys, [=, &map = *map](const std::string& key) { ++map[number(key)]; }),
      TotalIn(map));
#endif
}

template <int... kNumbers>
void AddTypes(std::integer_sequence<int, kNumbers...>) {
  static const std::type_info* const kTypes[] = {
      &typeid(VisitorOfExpressionTree<10 + kNumbers>)...};
  Require(std::strlen(kTypes[0]->name()) == 50);
  const auto type = [](const std::string& key) {
    return kTypes[reinterpret_cast<std::uintptr_t>(&key) / 32 % sizeof...(kNumbers)];
  };
  const LazyKeys keys = Lazily({sizeof...(kNumbers)});
  Add("types/perftrack",
      EachKey(keys, [=](const std::string& key) { PERFTRACK_NOTE_EVENT("bench", *type(key)); }),
      TotalOf("bench"));
#ifdef HAVE_ABSL
  const auto map = std::make_shared<absl::flat_hash_map<std::string, std::uint64_t>>();
  Add("types/absl",
      EachKey(keys, [=, &map = *map](const std::string& key) { ++map[type(key)->name()]; }),
      TotalIn(map));
#endif
}

void AddNewKeys() {
  constexpr std::size_t kCount = 1'000'000;
  const auto each_once = [keys = Lazily({kCount})](auto event) {
    const auto& all = keys().all();
    return Nanoseconds([&] { std::for_each(all.begin(), all.end(), event); }) / kCount;
  };
  const auto note = [](const std::string& key) { PERFTRACK_NOTE_EVENT("bench", key); };
  const auto in_tbb = [=] {
    tbb::concurrent_hash_map<std::string, std::uint64_t> map;
    const double time = each_once([&](const std::string& key) { IncrementEntry(map, key); });
    Require(map.size() == kCount);
    return time;
  };
  AddFigure("new-keys/tbb", in_tbb);
  AddFigure("new-keys/perftrack", [=] {
    const double time = each_once(note);
    Require(TakeSnapshot().size() == kCount);
    return time;
  });
  AddFigure("past-limit/tbb", in_tbb);
  AddFigure("past-limit/perftrack", [=] {
    for (int i = 0; i < 4'000'000; ++i) PERFTRACK_NOTE_EVENT("filler", i);
    const double time = each_once(note);
    const Snapshot snapshot = TakeSnapshot();
    Require(snapshot.Total("bench") == kCount && snapshot.Count("bench", "(other)") > kCount / 2);
    return time;
  });
}

const Registration kKeyed([] {
  const LazyKeys keys = AddStrings("strings-64", {64});
  const auto add_form = [&](const char* name, auto event) {
    Add(std::string("strings-64/") + name, EachKey(keys, event), TotalOf("bench"));
  };
  add_form("function", [](const std::string& key) { NoteEvent("bench", key); });
  add_form("pointer", [](const std::string& key) { PERFTRACK_NOTE_EVENT("bench", key.c_str()); });
  add_form("c", [](const std::string& key) { NoteKeyInC(key.c_str()); });
  add_form("printf", [](const std::string& key) { NotePrintfInC(key.c_str()); });
  add_form("O0", [](const std::string& key) { NoteKeyUnoptimised(key.c_str()); });
  AddStrings("strings-4096", {4096});
  AddStrings("strings-64-threads", {64}, 2);
  AddStrings("strings-4096-threads", {4096}, 2);
  AddStrings("strings-64-crowd", {64}, 64);
  AddStrings("strings-million", {1'000'000});
  AddStrings("uniform-million", {.count = 1'000'000, .zipf = false});
  AddStrings("one-byte", {64, 1, 1});
  AddStrings("long", {4096, 300, 300});
  AddFourPieces();
  AddIntegers();
  AddTypes(std::make_integer_sequence<int, 64>());
  AddNewKeys();
});

}  // namespace
}  // namespace perftrack::bench
