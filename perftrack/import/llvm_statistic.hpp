#ifndef PERFTRACK_IMPORT_LLVM_STATISTIC_HPP_
#define PERFTRACK_IMPORT_LLVM_STATISTIC_HPP_

#include <cstdint>
#include <string_view>

#include "perftrack/import/sum.hpp"

namespace perftrack::importing {

// Adds one of LLVM's or Swift's statistics, whose `key` is its name or its description. Most are
// counts, and become events. A maximum or a ratio does not add up across files, so it becomes one
// value of a distribution, whose max stays right in every merge.
void AddLlvmStatistic(Sum& sum, std::string_view category, std::string_view key,
                      std::uint64_t number);

}  // namespace perftrack::importing

#endif  // PERFTRACK_IMPORT_LLVM_STATISTIC_HPP_
