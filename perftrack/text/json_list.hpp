#ifndef PERFTRACK_TEXT_JSON_LIST_HPP_
#define PERFTRACK_TEXT_JSON_LIST_HPP_

#include <utility>

#include "perftrack/text/output.hpp"

namespace perftrack::text {

// Writes `prefix` and an array. `write` writes an item, after `spacing`.
template <class Items, class WriteItem>
void WriteJsonArray(Output& out, std::string_view prefix, const Items& items,
                    std::string_view spacing, WriteItem write) {
  out.Write(prefix);
  out.Write('[');
  bool first = true;
  for (const auto& item : items) {
    if (!std::exchange(first, false)) out.Write(',');
    out.Write(spacing);
    write(item);
  }
  out.Write(']');
}

// The same as a member of an object, and not its first.
template <class Items, class WriteItem>
void WriteJsonList(Output& out, std::string_view name, const Items& items, WriteItem write) {
  out.Print(",\n\"{}\":", name);
  WriteJsonArray(out, "", items, "", write);
}

}  // namespace perftrack::text

#endif  // PERFTRACK_TEXT_JSON_LIST_HPP_
