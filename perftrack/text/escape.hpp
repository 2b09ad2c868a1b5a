// Keys are bytes; reports are text.
#ifndef PERFTRACK_TEXT_ESCAPE_HPP_
#define PERFTRACK_TEXT_ESCAPE_HPP_

#include <string>
#include <string_view>

namespace perftrack::text {

// Valid UTF-8 with nothing that a terminal acts on. A backslash becomes \\, and \n, \r and \t stand
// for themselves. Other controls, marks that reorder text and invalid UTF-8 become \xNN per byte.
std::string Escape(std::string_view bytes);

// Whether Escape would return the bytes as they are, by a quick test that only ASCII passes.
bool IsPlain(std::string_view bytes);

// The inverse of Escape. A backslash that starts no escape stands for itself.
std::string Unescape(std::string_view text);

bool IsUtf8(std::string_view bytes);

}  // namespace perftrack::text

#endif  // PERFTRACK_TEXT_ESCAPE_HPP_
