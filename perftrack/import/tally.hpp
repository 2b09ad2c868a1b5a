// Adding up the lines of a file by key, on several threads.
#ifndef PERFTRACK_IMPORT_TALLY_HPP_
#define PERFTRACK_IMPORT_TALLY_HPP_

#include <mutex>
#include <optional>
#include <vector>

#include "perftrack/import/line_blocks.hpp"
#include "perftrack/import/workers.hpp"
#include "perftrack/model/text_pool.hpp"
#include "perftrack/text/masked.hpp"

namespace perftrack::importing {

// A map from text to totals, smaller and quicker than a SnapshotBuilder.
template <class Totals>
class Tally {
 public:
  struct Entry {
    std::string_view key;
    Totals totals{};
  };

  Totals& operator[](std::string_view key) {
    return text::masked::available && key.size() <= text::masked::kMostBytes ? FindMasked(key)
                                                                             : FindAny(key);
  }

  std::vector<Entry>& entries() { return entries_; }

  // Whether it should be emptied, so that many threads do not each hold all the keys.
  bool full() const { return bytes_ > std::size_t{64} << 20; }

 private:
  // `equals` compares the key with as many bytes.
  template <class Equals>
  [[gnu::always_inline]] Totals& Find(std::string_view key, std::uint64_t hash, Equals equals) {
    const auto [number, added] = index_.FindOrAdd(hash, [&](std::size_t other) {
      return entries_[other].key.size() == key.size() && equals(key, entries_[other].key.data());
    });
    if (added) Insert(key);
    return entries_[number].totals;
  }

  [[gnu::flatten]] PERFTRACK_MASKED Totals& FindMasked(std::string_view key) {
    return Find(key, text::masked::Hash(key, 0),
                [](auto text, auto bytes) { return text::masked::Equals(text, bytes); });
  }

  Totals& FindAny(std::string_view key) {
    return Find(key, text::HashText(key), [](auto text, auto bytes) {
      return text::SameText(text, {bytes, text.size()});
    });
  }

  [[gnu::noinline]] void Insert(std::string_view key) {
    entries_.push_back({keys_.Copy(key)});
    bytes_ += sizeof(Entry) + key.size();
  }

  model::FlatIndex index_;
  model::TextPool keys_;
  std::vector<Entry> entries_;
  std::size_t bytes_ = 0;
};

// Calls `read(line, tally)` for each line on any thread, and `keep(key, totals)` one at a time for
// the results, in which a key may come more than once. Returns the number of lines.
template <class Totals, class Read, class Keep>
std::uint64_t TallyLines(os::InputFile& file, Read read, Keep keep) {
  SharedBlocks blocks(file);
  std::mutex keeping;
  RunWorkers(blocks.most_threads(), [&] {
    std::optional<Tally<Totals>> tally(std::in_place);
    const auto empty = [&] {
      const std::lock_guard lock(keeping);
      for (auto& [key, totals] : tally->entries()) keep(key, std::move(totals));
      tally.emplace();
    };
    blocks.Drain([&](std::string_view block, std::uint64_t& number) {
      SplitLines(block, number, [&](const Line& line) { read(line, *tally); });
      if (tally->full()) empty();
    });
    empty();
  });
  return blocks.Finish();
}

}  // namespace perftrack::importing

#endif  // PERFTRACK_IMPORT_TALLY_HPP_
