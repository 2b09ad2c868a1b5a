#include <fmt/format.h>
#include <fmt/ranges.h>

#include <perftrack/tools/query.hpp>

#include "perftrack/model/snapshot_data.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack {
namespace {

std::string ListOfNames(std::vector<std::string_view> names) {
  constexpr std::size_t kMost = 12;
  names.erase(std::unique(names.begin(), names.end()), names.end());
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(names.size(), kMost); ++i) {
    shown.push_back(text::Excerpt(names[i]));
  }
  return fmt::format("{}{}", fmt::join(shown, ", "),
                     names.size() > kMost ? fmt::format(" and {} more", names.size() - kMost) : "");
}

// A category or a key may itself hold a slash, so each way to read the name is tried.
std::vector<Record> FindDivisor(const Snapshot& snapshot, std::string_view name) {
  std::string available = snapshot.empty()
                              ? "the input holds no records"
                              : "the categories are " + ListOfNames(snapshot.categories());
  for (std::size_t end = name.size(); end != std::string_view::npos;
       end = end == 0 ? std::string_view::npos : name.rfind('/', end - 1)) {
    const std::span<const Record> category = snapshot.records(name.substr(0, end));
    if (category.empty()) continue;
    std::vector<Record> found;
    std::vector<std::string_view> keys;
    for (const Record& record : category) {
      keys.push_back(record.key);
      // Kinds never mix.
      if ((end == name.size() || record.key == name.substr(end + 1)) && record.count != 0 &&
          (found.empty() || found.front().kind == record.kind)) {
        found.push_back(record);
      }
    }
    if (!found.empty()) return found;
    available =
        fmt::format("the keys of {} are {}", text::Excerpt(name.substr(0, end)), ListOfNames(keys));
  }
  throw Error(
      fmt::format("cannot divide by {}, whose count is 0; {}", text::Excerpt(name), available));
}

}  // namespace

Snapshot Per(const Snapshot& snapshot, std::string_view divisor) {
  SnapshotBuilder counts;
  for (const Record& record : FindDivisor(snapshot, divisor)) {
    counts.Add(Record{.count = record.count, .module = record.module, .context = record.context});
  }
  return model::WithDivisor(snapshot, model::Divisor{std::string(divisor), counts.Build()});
}

}  // namespace perftrack
