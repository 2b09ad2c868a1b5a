#include "perftrack/text/escape.hpp"

#include <fmt/format.h>

#include <boost/locale/utf.hpp>
#include <charconv>

namespace perftrack::text {
namespace {

namespace utf = boost::locale::utf;

// The code point at `at`, which moves past it. Invalid UTF-8 gives a value over U+10FFFF.
utf::code_point Decode(const char*& at, const char* end) {
  return utf::utf_traits<char>::decode(at, end);
}

bool IsCodePoint(utf::code_point point) { return point <= 0x10ffff; }

bool IsShown(utf::code_point point) {
  const bool control = point < 0x20 || (point >= 0x7f && point < 0xa0);
  const bool breaks_or_reorders =
      (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
  return IsCodePoint(point) && !control && !breaks_or_reorders && point != '\\';
}

constexpr std::string_view kNamedBytes = "\\\n\r\t";
constexpr std::string_view kByteNames = "\\nrt";

}  // namespace

bool IsPlain(std::string_view bytes) {
  // No early exit, so that the loop is vectorised.
  unsigned char special = 0;
  for (const char byte : bytes) {
    special |= static_cast<unsigned char>(static_cast<unsigned char>(byte - ' ') >= 0x7f - ' ') |
               static_cast<unsigned char>(byte == '\\');
  }
  return special == 0;
}

std::string Escape(std::string_view bytes) {
  if (IsPlain(bytes)) return std::string(bytes);
  std::string text;
  const char* const end = bytes.data() + bytes.size();
  for (const char* at = bytes.data(); at != end;) {
    const char* next = at;
    if (IsShown(Decode(next, end))) {
      text.append(at, next);
      at = next;
    } else if (const auto named = kNamedBytes.find(*at++); named != std::string_view::npos) {
      text += {'\\', kByteNames[named]};
    } else {
      fmt::format_to(std::back_inserter(text), "\\x{:02x}", static_cast<unsigned char>(at[-1]));
    }
  }
  return text;
}

std::string Unescape(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i + 1);
    const bool escape = text[i] == '\\' && !rest.empty();
    unsigned char byte = 0;
    if (escape && kByteNames.find(rest[0]) != std::string_view::npos) {
      bytes += kNamedBytes[kByteNames.find(rest[0])];
      i += 1;
    } else if (escape && rest.size() >= 3 && rest[0] == 'x' &&
               std::from_chars(&rest[1], rest.data() + 3, byte, 16).ptr == rest.data() + 3) {
      bytes += static_cast<char>(byte);
      i += 3;
    } else {
      bytes += text[i];
    }
  }
  return bytes;
}

bool IsUtf8(std::string_view bytes) {
  const char* const end = bytes.data() + bytes.size();
  for (const char* at = bytes.data(); at != end;) {
    if (!IsCodePoint(Decode(at, end))) return false;
  }
  return true;
}

}  // namespace perftrack::text
