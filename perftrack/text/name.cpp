#include "perftrack/text/name.hpp"

#include <fmt/format.h>

#include "perftrack/text/escape.hpp"

namespace perftrack::text {

std::string ShowName(std::string_view bytes, std::string_view reserved) {
  if (bytes.empty()) return "\\empty";
  const std::string escaped = Escape(bytes);
  std::string name;
  name.reserve(escaped.size());
  for (const char& byte : escaped) {
    const bool at_end = &byte == &escaped.front() || &byte == &escaped.back();
    if ((byte == ' ' && at_end) || reserved.find(byte) != std::string_view::npos) {
      fmt::format_to(std::back_inserter(name), "\\x{:02x}", static_cast<unsigned char>(byte));
    } else {
      name += byte;
    }
  }
  return name;
}

std::string MarkEach(std::string_view text, std::string_view special, char mark) {
  std::string marked;
  marked.reserve(text.size());
  for (const char byte : text) {
    if (special.find(byte) != std::string_view::npos) marked += mark;
    marked += byte;
  }
  return marked;
}

}  // namespace perftrack::text
