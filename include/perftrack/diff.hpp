// What changed between two snapshots.
#ifndef PERFTRACK_DIFF_HPP_
#define PERFTRACK_DIFF_HPP_

#include <perftrack/cxx_api.hpp>
#if PERFTRACK_HAS_CXX_API

#include <perftrack/snapshot.hpp>

namespace perftrack {

// One key that changed. The text belongs to the Difference.
struct Change {
  std::string_view category{};
  std::string_view key{};
  Kind kind = Kind::kEvent;
  std::string_view module{};  // Empty unless the difference is by module.
  std::uint64_t before = 0;   // 0 for a new key.
  std::uint64_t after = 0;    // 0 for a key that vanished.
  double seconds_before = 0;  // See Record::Seconds.
  double seconds_after = 0;

  Int128 count() const { return Int128{after} - Int128{before}; }
  double seconds() const { return seconds_after - seconds_before; }
};

enum class Modules : std::uint8_t { kSum, kSplit };

class PERFTRACK_CXX_API Difference {
 public:
  Difference(const Snapshot& before, const Snapshot& after, Modules modules = Modules::kSum);

  // After minus before, held to the range of the type.
  std::int64_t Count(CategoryName category, std::string_view key) const;
  std::int64_t Total(CategoryName category) const;

  // Keys whose count or measured time changed: by the size of the change in time, then in count.
  const Change* begin() const& { return changes_.data(); }
  const Change* end() const& { return begin() + size(); }
  void begin() const&& = delete;
  void end() const&& = delete;
  std::size_t size() const { return changes_.size(); }
  bool empty() const { return changes_.empty(); }

  // Both have the same cost for each event of a category: the later one's mean, if it has any.
  // Costs that were measured in place stay as they are, unless the user gave a price.
  const Snapshot& before() const& { return before_; }
  const Snapshot& after() const& { return after_; }
  Snapshot before() const&& { return before_; }
  Snapshot after() const&& { return after_; }

 private:
  Snapshot before_;
  Snapshot after_;
  std::vector<Change> changes_;
};

inline Difference Diff(const Snapshot& before, const Snapshot& after,
                       Modules modules = Modules::kSum) {
  return {before, after, modules};
}

}  // namespace perftrack

#endif  // PERFTRACK_HAS_CXX_API
#endif  // PERFTRACK_DIFF_HPP_
