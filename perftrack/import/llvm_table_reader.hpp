// The table that LLVM's -stats prints, among other output:
//
//   ===-------------------------------------------------------------------------===
//                             ... Statistics Collected ...
//   ===-------------------------------------------------------------------------===
//
//    9 file-search - Number of directory cache misses.
//   41 my-fold     - Number of sums folded
#ifndef PERFTRACK_IMPORT_LLVM_TABLE_READER_HPP_
#define PERFTRACK_IMPORT_LLVM_TABLE_READER_HPP_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "perftrack/import/readers.hpp"

namespace perftrack::importing {

class LlvmTableReader {
 public:
  explicit LlvmTableReader(Source& source) : source_(source) {}

  void Read(std::string_view whole_line, std::uint64_t number);

  // Whether there was a table.
  bool found() const { return place_ != Place::kBeforeBanner; }

 private:
  enum class Place { kBeforeBanner, kAfterBanner, kAfterRow, kAfterOtherLine };

  Source& source_;
  Place place_ = Place::kBeforeBanner;
  std::string margin_;  // What stands before the banner, such as "> " or a log's time stamp.
  std::pair<std::size_t, std::size_t> columns_;  // Of the last row.
  bool warned_of_skipping_ = false;
};

}  // namespace perftrack::importing

#endif  // PERFTRACK_IMPORT_LLVM_TABLE_READER_HPP_
