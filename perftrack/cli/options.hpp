// Options that several commands have. Each group writes into an object that must outlive it.
#ifndef PERFTRACK_CLI_OPTIONS_HPP_
#define PERFTRACK_CLI_OPTIONS_HPP_

#include <chrono>
#include <memory>
#include <perftrack/tools/filter.hpp>

#include "perftrack/cli/streams.hpp"

namespace perftrack::cli {

using Options = std::vector<Option>;

Options Join(std::initializer_list<Options> groups);

// Throws Error unless it is a whole number of 0 or more.
std::uint64_t ParseCount(const std::string& word);
// Throws Error, which says that it is not `expected`, unless it is in this range.
double ParseReal(const std::string& word, double least, double most, std::string_view expected);

Option Flag(std::string name, std::string help, bool& target);
// An option whose values are the names of an enumeration's.
template <class Enum, std::size_t kSize, class Set>
Option Choice(std::string name, std::string value, std::string help, const Enum (&all)[kSize],
              std::string_view (*name_of)(Enum), Set set) {
  Words names;
  for (const Enum choice : all) names.emplace_back(name_of(choice));
  const auto choose = [&all, name_of, set](const std::string& word) {
    for (const Enum choice : all) {
      if (name_of(choice) == word) set(choice);
    }
  };
  return {std::move(name), std::move(value), std::move(help), choose, names};
}

Option Time(std::string name, std::string help, std::chrono::milliseconds& target,
            std::chrono::milliseconds least);
// Such as "100ms", "1.5s", "2m" or "1h". A bare number is seconds. Throws Error.
std::chrono::milliseconds ParseDuration(const std::string& word);

Option OutputOption(std::string help, Destination& target);
Options InputOptions(LoadOptions& target);

// Which records to show.
class Selection {
 public:
  Options Declare();
  const Filter& filter() const { return filter_; }

 private:
  void Update();

  Words categories_;
  Words patterns_;
  Filter filter_;
};

}  // namespace perftrack::cli

#endif  // PERFTRACK_CLI_OPTIONS_HPP_
