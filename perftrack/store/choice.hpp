// The value of PERFTRACK that chooses categories, such as "GC,Binding" or "-Opcodes".
#ifndef PERFTRACK_STORE_CHOICE_HPP_
#define PERFTRACK_STORE_CHOICE_HPP_

#include <algorithm>
#include <cstdint>

#include "perftrack/text/scan.hpp"

namespace perftrack::store {

// Calls `visit(name, wanted, bit)` for each name. Those past the 64th share its bit.
template <class Visit>
void ForEachChosen(std::string_view choice, Visit visit) {
  for (unsigned number = 0; !choice.empty();) {
    const std::size_t end = std::min(choice.find(','), choice.size());
    std::string_view name = text::TrimEnd(text::TrimStart(choice.substr(0, end)));
    choice.remove_prefix(std::min(end + 1, choice.size()));
    const bool wanted = !text::Consume(name, "-");
    if (!name.empty()) visit(name, wanted, std::uint64_t{1} << std::min(number++, 63U));
  }
}

}  // namespace perftrack::store

#endif  // PERFTRACK_STORE_CHOICE_HPP_
