// How much of a terminal's line a text takes. The text is UTF-8 without controls, as from Escape.
#ifndef PERFTRACK_TEXT_WIDTH_HPP_
#define PERFTRACK_TEXT_WIDTH_HPP_

#include <string_view>

namespace perftrack::text {

std::size_t DisplayWidth(std::string_view text);

// The longest start of `text` that fits in `columns`, but at least one character.
std::string_view FitWidth(std::string_view text, std::size_t columns);

}  // namespace perftrack::text

#endif  // PERFTRACK_TEXT_WIDTH_HPP_
