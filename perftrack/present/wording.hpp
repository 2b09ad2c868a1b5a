// How figures are put into words.
#ifndef PERFTRACK_PRESENT_WORDING_HPP_
#define PERFTRACK_PRESENT_WORDING_HPP_

#include <perftrack/record.hpp>

namespace perftrack::present {

constexpr std::string_view kNothingRecorded = "Nothing was recorded.";
constexpr std::string_view kNothingChanged = "Nothing changed.";

// "87.4us", or "~87.4us" for an estimate, or "~87.4us ±1.20us" for a sampled scope. Empty for a
// value, and for what was only counted.
std::string TimeText(Kind kind, double nanoseconds, double variance = 0, bool with_sign = false);

// A time with no margin, marked if it is an estimate.
std::string PlainTime(Kind kind, double nanoseconds);

// A value, or the duration of a call.
std::string ValueText(Kind kind, double value);

// Three digits, however small it is: "0.00125" or "2.11k". A time is in nanoseconds.
std::string RatioText(double ratio);
std::string TimeRatioText(Kind kind, double ratio);

// Rounded as Cell::SetPercent rounds it.
std::string PercentText(double part, double whole);

// "1 key" or "1200 keys".
std::string Counted(Int128 count, std::string_view noun);

// "wall time 1.20s", with the number of runs if there are several. Empty if it is not known.
std::string WallTimeText(const Origin& origin);

// Each value of a record with how often it came, rising; or none, if there are too many to list.
struct Tally {
  std::string value;
  std::uint64_t count = 0;
  bool exact = false;  // If not, the value stands for those within 1% of it.
};
std::vector<Tally> FewValues(const Record& record);

}  // namespace perftrack::present

#endif  // PERFTRACK_PRESENT_WORDING_HPP_
