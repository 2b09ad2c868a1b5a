// The one limit on the memory that recording takes.
#ifndef PERFTRACK_RECORD_BUDGET_HPP_
#define PERFTRACK_RECORD_BUDGET_HPP_

#include <atomic>

#include "perftrack/record/settings.hpp"

namespace perftrack::record {

// What memory is wanted for. Each value is how many 32nds of the limit may be in use before such a
// request is refused. So memory that keeps the totals exact is still given when the rest is not.
enum class Need : std::uint8_t {
  kSplit = 16,     // A part of a key: in one stack, scope or thread.
  kDetail = 28,    // A key that varies, its distribution, or a call path.
  kHeavy = 29,     // A key that was refused, but has proved frequent.
  kConstant = 30,  // A constant key, or the "(other)" of a category.
  kTotals = 32,
};

namespace budget {

inline constinit std::atomic<std::uint64_t> spent = 0;

// Whether `size` more bytes would be within the limit. If not, it sets a flag in the store, so that
// reports say so.
bool Allows(std::size_t size, Need need);

inline void Spend(std::size_t size) { spent.fetch_add(size, std::memory_order_relaxed); }
inline void Refund(std::size_t size) { spent.fetch_sub(size, std::memory_order_relaxed); }

}  // namespace budget
}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_BUDGET_HPP_
