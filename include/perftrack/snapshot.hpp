// Snapshots are immutable values: cheap to copy, and safe to share between threads.
//
// A view into a snapshot lasts as long as any copy of it. A temporary snapshot gives copies in
// place of views, and where it cannot, the call does not compile: name the snapshot first.
#ifndef PERFTRACK_SNAPSHOT_HPP_
#define PERFTRACK_SNAPSHOT_HPP_

#include <perftrack/cxx_api.hpp>
#if PERFTRACK_HAS_CXX_API

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <perftrack/category.hpp>
#include <perftrack/error.hpp>
#include <perftrack/record.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace perftrack {

namespace detail {
struct SnapshotData;
}

class PERFTRACK_CXX_API Snapshot {
 public:
  Snapshot();
  // Records with the same category, key, kind, module and context add up.
  explicit Snapshot(std::span<const Record> records);
  Snapshot(std::initializer_list<Record> records);
  explicit Snapshot(std::shared_ptr<const detail::SnapshotData> data);

  // A move is a copy, so that a snapshot is still usable after it.
  Snapshot(const Snapshot&) = default;
  Snapshot& operator=(const Snapshot&) = default;

  // Sums over all parts; 0 where absent. Kinds never mix: where a name has several, these count the
  // first in the order of Kind.
  std::uint64_t Count(CategoryName category, std::string_view key) const;
  std::uint64_t Total(CategoryName category) const;
  std::uint64_t Count(CategoryName category, std::string_view key, Kind kind) const;
  std::uint64_t Total(CategoryName category, Kind kind) const;

  // One key's record, summed over all parts; with a count of 0 where absent.
  Record Find(CategoryName category, std::string_view key, Kind kind) const&;
  Record Find(CategoryName category, std::string_view key, Kind kind) const&&;

  // Sorted bytewise by category, then by kind, key, module and context.
  std::span<const Record> records() const&;
  std::span<const Record> records(CategoryName category) const&;
  std::span<const Record> records(CategoryName category, Kind kind) const&;
  void records(const auto&...) const&& = delete;
  const Record* begin() const& { return records().data(); }
  const Record* end() const& { return begin() + size(); }
  void begin() const&& = delete;
  void end() const&& = delete;
  std::size_t size() const { return records().size(); }
  bool empty() const { return size() == 0; }

  // The categories in use: the built-in ones in their order, then the others by name.
  std::vector<std::string_view> categories() const&;
  std::vector<std::string> categories() const&& {
    const std::vector<std::string_view> names = categories();
    return {names.begin(), names.end()};
  }

  // Depth first, with siblings sorted by kind, category, key, module and context.
  std::span<const CallNode> call_tree() const&;
  void call_tree() const&& = delete;

  const Origin& origin() const&;
  Origin origin() const&& { return origin(); }

  // What a report must tell its reader: the origin's notices, and which counts may be too low.
  std::vector<std::string> Notices() const;

  // The records, and their call nodes, for which `keep` holds. In the call tree, the time of the
  // scopes that go stays with their callers, in a node "(other)".
  Snapshot Select(const std::function<bool(const Record&)>& keep) const;

  // The splits that any record or call node is divided by.
  Splits splits() const;

  // This snapshot, summed over all splits but these.
  Snapshot By(Splits splits) const;

  // One record for each key, with no module and no context.
  Snapshot SumModules() const { return By({}); }

  bool operator==(const Snapshot& other) const;

  const std::shared_ptr<const detail::SnapshotData>& data() const& { return data_; }
  std::shared_ptr<const detail::SnapshotData> data() const&& { return data_; }

 private:
  std::shared_ptr<const detail::SnapshotData> data_;
};

// Adds things up into a snapshot. Its memory grows with the result, and not with the input. For one
// thread at a time.
class PERFTRACK_CXX_API SnapshotBuilder {
 public:
  SnapshotBuilder();
  SnapshotBuilder(SnapshotBuilder&&) noexcept;
  SnapshotBuilder& operator=(SnapshotBuilder&&) noexcept;
  ~SnapshotBuilder();

  void Add(const Record& record);
  // Throws Error if a node's parent does not come before it, or is of another kind.
  void Add(std::span<const CallNode> call_tree);
  void Add(const Origin& origin);
  void Add(const Snapshot& snapshot);

  // Leaves the builder empty.
  Snapshot Build();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Commutative and associative. Counts saturate at 2^64-1.
PERFTRACK_CXX_API Snapshot Merge(const Snapshot& a, const Snapshot& b);

template <class Iterator>
requires(!std::is_same_v<Iterator, Snapshot>) Snapshot Merge(Iterator first, Iterator last) {
  SnapshotBuilder sum;
  for (; first != last; ++first) sum.Add(static_cast<const Snapshot&>(*first));
  return sum.Build();
}

template <class Range = std::initializer_list<Snapshot>>
Snapshot Merge(const Range& snapshots) {
  return perftrack::Merge(std::begin(snapshots), std::end(snapshots));
}

// Writes the JSON snapshot format. A file is replaced by atomic rename, so a failure leaves it be.
PERFTRACK_CXX_API void Save(const Snapshot& snapshot, const std::filesystem::path& path);
PERFTRACK_CXX_API void Save(const Snapshot& snapshot, std::ostream& out);

}  // namespace perftrack

#endif  // PERFTRACK_HAS_CXX_API
#endif  // PERFTRACK_SNAPSHOT_HPP_
