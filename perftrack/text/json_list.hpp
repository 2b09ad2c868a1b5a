#ifndef PERFTRACK_TEXT_JSON_LIST_HPP_
#define PERFTRACK_TEXT_JSON_LIST_HPP_

#include <utility>

#include "perftrack/text/output.hpp"

namespace perftrack::text {

// Writes a member of a JSON object, not its first, whose value is an array. `write` writes an item.
template <class Items, class WriteItem>
void WriteJsonList(Output& out, std::string_view name, const Items& items, WriteItem write) {
  out.Print(",\n\"{}\":[", name);
  bool first = true;
  for (const auto& item : items) {
    if (!std::exchange(first, false)) out.Write(',');
    write(item);
  }
  out.Write(']');
}

}  // namespace perftrack::text

#endif  // PERFTRACK_TEXT_JSON_LIST_HPP_
